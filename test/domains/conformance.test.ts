import { beforeAll, describe, expect, test } from 'vitest';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { table } from '../../domains/table/domain.ts';
import { DOMAIN_CHECKS } from '../../sdk/conformance/checks.ts';
import { takeSpecimen } from '../../sdk/conformance/specimen.ts';
import { checkDomain } from '../../sdk/index.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { preset, presetNames } from './incidents.ts';

const CASES = BUILT_IN_DOMAINS.flatMap((domain) => presetNames(domain).map((name) => [domain.id, name, domain]));

test('every domain has a preset', () => {
  expect(new Set(CASES.map(([id]) => id)).size).toBe(BUILT_IN_DOMAINS.length);
});

describe.each(CASES)('%s/%s', (_id, name, domain) => {
  let specimen;
  beforeAll(async () => {
    specimen = await takeSpecimen(domain, preset(domain, name));
  });

  test.each(Object.entries(DOMAIN_CHECKS))('%s', (_name, check) => check(specimen));
});

let calls = 0;

test.each([
  ['its record verifies', { outcome: () => ({ calls: calls++ }) }],
  ['worlds are plain JSON', { open: (scenario) => ({ ...table.open(scenario), seen: new Set() }) }],
  ['methods change no argument', { commit: (world, deal) => Object.assign(world, { deal }) }],
  ['hold is feasible', { hold: () => ({ choices: [{ issue: 'none', option: 'none' }] }) }],
  ['search gives feasible plans', { search: () => [] }],
  ['any plan that fits the schema', { normalise: (_view, { choices }) => ({ choices: choices.toReversed() }) }],
  [
    'the public view holds no observation',
    { publicView: (world) => ({ ...table.publicView(world), leak: table.observations(world) }) },
  ],
])('the suite fails a domain for which it is not so that %s', async (check, broken) => {
  await expect(checkDomain({ ...table, ...broken }, CLINIC)).rejects.toThrow(`Not so: ${check}`);
});
