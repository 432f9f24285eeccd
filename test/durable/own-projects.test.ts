import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, it } from 'vitest';
import { muster } from '../harness/command.ts';
import { asOwn, ownDomain } from '../harness/config.ts';
import { scratch } from '../harness/files.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';

it('writes a TypeScript project that runs with nothing installed, and overwrites nothing', async () => {
  const folder = scratch({ '.gitignore': 'mine\n.venv' });
  const run = (...args) =>
    muster(args, { MUSTER_DATA: join(folder, '.muster'), TEMPORAL_ADDRESS: inject('temporalAddress') }, folder);
  const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout);
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  expect((await json('init', '--kind', 'typescript')).files).toContain('muster.config.ts');
  expect(read('.gitignore')).toMatch(/^mine\n\.venv\n\.muster\n\*\.key\n/);
  expect(await json('run', 'night.yaml', '--record', 'night.jsonl')).toMatchObject({
    rounds: [{ outcome: 'voided' }, { outcome: 'committed' }],
    plan: { children: 19, surgery: 13, respiratory: 21 },
  });
  expect(await json('verify', 'night.jsonl')).toMatchObject({ valid: true, forecasts: 'reproduced' });

  const broken = read('oxygen.ts').replace('  hold:', '  held:').replace('  outcome:', '  result:');
  writeFileSync(join(folder, 'oxygen.ts'), broken);
  expect(await run('init', '--kind', 'typescript')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('oxygen.ts'),
  });
  expect(read('oxygen.ts')).toBe(broken);
  expect(await run('run', 'night.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('lacks the methods "outcome", "hold"'),
  });
});

it.each([
  ['agenda: undefined', 'lacks the method "agenda"'],
  ['version: 2', 'needs a "version"'],
  ['planSchema: {}', 'a zod schema as its "plan"'],
  ['async forecast() {}', '"forecast" of the domain "own" is async'],
])('refuses a config file whose domain has %s', async (change, problem) => {
  await expect(openServer({ env: ownDomain(change) })).rejects.toThrow(problem);
});

it.each([
  ["roster: () => ['health']", /The roster of the domain "own" is not valid/],
  ['open() {}', /The open of .* returns nothing/],
  ['observations: () => [{ id: "a" }]', /The observations of .*owner/],
  [
    "agenda: () => ({ voters: [{ id: 'x', weight: 1 }], rule: 'unanimous', maxExchanges: 2 })",
    /The agenda of .*"x" is not in the roster/,
  ],
  ['forecast: () => ({ metrics: {}, violations: [] })', /The forecast of .*targets/],
  ['search: () => [{ deal: 1 }]', /The search of .*choices/],
])('refuses to start an incident whose domain has %s', async (change, problem) => {
  const api = await openServer({ env: ownDomain(change) });
  const { status, body } = await api.post('/incidents', { id: 'a', scenario: asOwn(CLINIC) });
  expect([status, body.detail]).toEqual([422, expect.stringMatching(problem)]);
  expect((await api.get('/incidents/a')).status).toBe(404);
});
