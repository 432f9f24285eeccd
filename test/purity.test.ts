import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../files/package-path.ts';
import { WORKFLOW_BUNDLE_PATH } from '../temporal/bundle.ts';

it('keeps zod out of the workflow bundle, which every workflow loads anew', () => {
  expect(readFileSync(WORKFLOW_BUNDLE_PATH, 'utf8').includes('node_modules/zod/')).toBe(false);
});

it.each(['protocol', 'domains'])('keeps the clock and randomness out of %s', (folder) => {
  const files = readdirSync(packagePath(folder), { recursive: true }).filter((file) => file.endsWith('.ts'));
  const impure =
    /\b(Date\.now|new Date\(\)|Math\.random|performance\.now|process\.|setTimeout|fetch\(|randomBytes|randomUUID)/;
  const code = (file) => readFileSync(packagePath(folder, file), 'utf8').replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, '');

  expect(files.length).toBeGreaterThan(0);
  expect(files.filter((file) => impure.test(code(file)))).toEqual([]);
});
