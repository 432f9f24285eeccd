import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { packagePath } from '../files/package-path.ts';

const SOURCE = packagePath('web');
const TARGET = packagePath('dist', 'console');
const STAMP = join(TARGET, '.inputs');
const WRITTEN_BY_NEXT = ['.next', 'out', 'next-env.d.ts'];

/** The console takes only types from the rest of the project, so its own files and its libraries decide the build. */
function hashOfInputs(): string {
  const files = readdirSync(SOURCE)
    .filter((name) => !WRITTEN_BY_NEXT.includes(name))
    .map((name) => join(SOURCE, name))
    .flatMap((path) =>
      statSync(path).isFile() ? [path] : readdirSync(path, { recursive: true }).map((name) => join(path, String(name))),
    )
    .filter((path) => statSync(path).isFile());
  const hash = createHash('sha256');
  for (const path of [...files.sort(), packagePath('package-lock.json')].filter(existsSync)) {
    hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex');
}

const inputs = hashOfInputs();
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== inputs) {
  const next = createRequire(import.meta.url).resolve('next/dist/bin/next');
  // Standard output stays clear for `npm pack --json` and the like.
  execFileSync(process.execPath, [next, 'build', SOURCE], {
    stdio: ['ignore', process.stderr, process.stderr],
    env: { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
  });
  rmSync(TARGET, { recursive: true, force: true });
  cpSync(join(SOURCE, 'out'), TARGET, { recursive: true });
  writeFileSync(STAMP, inputs);
}
