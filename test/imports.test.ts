import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { WORKFLOW_BUNDLE_PATH } from '../temporal/bundle.ts';
import { packagePath } from '../temporal/package-path.ts';

const PARTS = ['protocol', 'domains', 'agents', 'judge', 'store', 'otel', 'simulator'];

/** Which folders each may import. `type:` allows types alone. */
const MAY_IMPORT = {
  protocol: [],
  domains: ['protocol'],
  agents: ['protocol'],
  judge: ['protocol'],
  store: ['protocol'],
  otel: [],
  simulator: ['protocol', 'domains', 'agents', 'store', 'otel'],
  activities: PARTS,
  workflows: ['protocol', 'type:activities'],
  temporal: [...PARTS, 'activities', 'workflows'],
  service: [...PARTS, 'activities', 'workflows', 'temporal'],
  api: ['service', 'protocol'],
  cli: ['service', 'protocol', 'api'],
  sdk: ['service', 'protocol', 'domains', 'agents'],
  web: ['type:api'],
};

function sourcesOf(folder) {
  if (!existsSync(packagePath(folder))) return [];
  return readdirSync(packagePath(folder), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file) && !/^(\.next|out|node_modules)\//.test(file))
    .map((file) => ({ file: join(folder, file), text: readFileSync(packagePath(folder, file), 'utf8') }));
}

function importsOf({ file, text }) {
  const found = text.matchAll(/^(?:import|export)\s+(type\s)?[^;]*?\bfrom '([^']+)'|\bimport\(?\s*'([^']+)'/gm);
  return [...found].map(([, typeOnly, stated, bare]) => {
    const name = stated ?? bare;
    const local = name.startsWith('.') ? relative('.', join(dirname(file), name)) : null;
    return { file, name, local, typeOnly: typeOnly !== undefined };
  });
}

describe('the layout', () => {
  it.each(Object.entries(MAY_IMPORT))('lets %s import only %j', (folder, allowed) => {
    const wrong = sourcesOf(folder)
      .flatMap(importsOf)
      .filter(({ local, typeOnly }) => {
        const target = local?.split('/')[0];
        if (!target || target === folder || local === 'otel/names.ts') return false;
        return !allowed.includes(target) && !(typeOnly && allowed.includes(`type:${target}`));
      });
    expect(wrong.map(({ file, name }) => `${file} imports ${name}`)).toEqual([]);
  });

  it('keeps zod out of the workflow bundle, which every workflow loads anew', () => {
    expect(readFileSync(WORKFLOW_BUNDLE_PATH, 'utf8').includes('node_modules/zod/')).toBe(false);
  });

  it('lets no domain import another', () => {
    const domainOf = (path) => /^domains\/(\w+)\//.exec(path ?? '')?.[1];
    const crossing = sourcesOf('domains')
      .flatMap(importsOf)
      .filter(({ file, local }) => domainOf(file) && domainOf(local) && domainOf(file) !== domainOf(local));
    expect(crossing.map(({ file, name }) => `${file} imports ${name}`)).toEqual([]);
  });

  it.each(['protocol', 'domains'])('keeps the clock, randomness and I/O out of %s', (folder) => {
    const sources = sourcesOf(folder);
    const impure =
      /\b(Date\.now|new Date\(\)|Math\.random|performance\.now|process\.|setTimeout|fetch\(|randomBytes|randomUUID)/;
    const builtIns = sources
      .flatMap(importsOf)
      .filter(({ name }) => name.startsWith('node:') && name !== 'node:crypto');
    const code = ({ text }) => text.replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, '');

    expect(sources.length).toBeGreaterThan(0);
    expect([...builtIns, ...sources.filter((source) => impure.test(code(source)))].map(({ file }) => file)).toEqual([]);
  });
});
