import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { draw } from '../../domains/kit/draws.ts';
import { spaceOfSchema } from '../../domains/kit/search/schema-space.ts';
import { spaceOfChoices } from '../../domains/kit/search/space.ts';
import { oxygen } from '../../examples/oxygen/oxygen.ts';
import { verifyRecord } from '../../features/records.ts';
import { packagePath } from '../../files/package-path.ts';
import { canonical } from '../../protocol/canonical.ts';
import { checkDomain, defineDomain, z } from '../../sdk/index.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import { externalOn } from '../harness/external.ts';

async function play(domain, raw) {
  const incident = new InProcessIncident({ domain, scenario: domain.scenarioSchema.parse(raw) });
  await incident.run();
  const last = (type) => incident.entries.findLast((entry) => entry.type === type)?.data;
  return { incident, commit: last('plan.committed'), escalation: last('escalation.raised') };
}

const scenarioOf = (choices, parties, more = {}) => ({
  domain: 'external',
  simulator: 's',
  name: 'T',
  choices,
  parties,
  ...more,
});

describe('with few enough plans to try them all', () => {
  // Each fact changes every party's figure for some plans, for better or worse, with no pattern that a search could use.
  const rugged = ({ world, facts, plan }) => {
    const at = plan.a * 7 + plan.b;
    const shift = (party) =>
      facts.reduce((sum, fact) => sum + (draw(fact, at, party) % 3 === 0 ? (draw(fact, party, at) % 61) - 30 : 0), 0);
    const metrics = Object.fromEntries(
      [0, 1, 2, 3].map((party) => [`m${party}`, (draw(world, at, party) % 100) + shift(party)]),
    );
    const isInfeasible = [world, ...facts].some((seed) => draw(seed, at, 9) % 8 === 0);
    return { metrics, violations: isInfeasible ? [{ code: 'no', message: 'no' }] : [] };
  };
  const CHOICES = [
    { id: 'a', min: 0, max: 6 },
    { id: 'b', options: [0, 1, 2, 3, 4, 5] },
  ];
  const party = fc.record({ floor: fc.integer({ min: 30, max: 90 }), facts: fc.array(fc.nat(1e6), { maxLength: 2 }) });

  it('commits a plan whenever one passes on all that the parties know, and else says that all were tried', async () => {
    const seen = { committed: 0, proved: 0 };
    const property = fc.asyncProperty(
      fc.nat(1e6),
      fc.array(party, { minLength: 2, maxLength: 4 }),
      fc.nat(2),
      async (world, drawn, spare) => {
        const parties = drawn.map(({ floor, facts }, at) => ({
          id: `p${at}`,
          targets: [{ metric: `m${at}`, aspiration: 120, floor }],
          observations: facts.map((fact, index) => ({ id: `o${at}-${index}`, text: 'Seen.', fact })),
        }));
        const atLeast = Math.max(2, parties.length - spare);
        const rule = atLeast === parties.length ? 'unanimous' : { atLeast };
        const facts = drawn.flatMap((one) => one.facts);
        const passes = (plan) => {
          const { metrics, violations } = rugged({ world, facts, plan });
          return (
            violations.length === 0 && drawn.filter(({ floor }, at) => metrics[`m${at}`] >= floor).length >= atLeast
          );
        };

        const { domain } = externalOn(rugged);
        const { incident, commit, escalation } = await play(domain, scenarioOf(CHOICES, parties, { world, rule }));
        expect(commit && passes(commit.plan), escalation?.reason).toBe(
          spaceOfChoices(CHOICES).all().some(passes) || undefined,
        );
        if (commit) expect(commit.basis).toBe('agreement');
        else
          expect(escalation).toMatchObject({
            proved: true,
            reason: expect.stringContaining('all 42 plans were tried'),
          });
        seen[commit ? 'committed' : 'proved'] += 1;
        expect(verifyRecord(incident.exportRecord(), { domains: [domain] })).toMatchObject({
          valid: true,
          forecasts: 'reproduced',
        });
      },
    );
    const { FUZZ_SEED = 1, FUZZ_TIMES = 1 } = process.env;
    await fc.assert(property, { seed: Number(FUZZ_SEED), numRuns: 60 * FUZZ_TIMES, endOnFailure: true });
    expect(Math.min(seen.committed, seen.proved)).toBeGreaterThan(3);
  });

  it('counts secrets that rule a plan out only together, and never discloses a private one', async () => {
    const { domain } = externalOn(({ facts, plan }) => ({
      metrics: { done: plan.teams },
      violations: plan.teams > 5 - facts.length ? [{ code: 'short', message: 'short' }] : [],
    }));
    const teamsWith = async (more) => {
      const parties = ['a', 'b'].map((id) => ({
        id,
        targets: [{ metric: 'done', aspiration: 4, floor: 2 }],
        observations: [{ id: `sick-${id}`, text: 'One is sick.', ...more }],
      }));
      const { commit, incident } = await play(domain, scenarioOf([{ id: 'teams', min: 1, max: 4 }], parties));
      return [commit.plan.teams, JSON.stringify(incident.entries.slice(1)).includes('sick-')];
    };
    expect([await teamsWith({}), await teamsWith({ private: true })]).toEqual([
      [3, true],
      [4, false],
    ]);
  });

  const DIGITS = ['a', 'b', 'c', 'd'].map((id) => ({ id, min: 0, max: 9 }));
  const RIVALS = ['up', 'down'].map((id) => ({ id, targets: [{ metric: id, aspiration: 100, floor: 50 }] }));

  it("finds the one plan of 10,000 that passes, though it is each party's worst that it could accept", async () => {
    const { domain, asked } = externalOn(({ plan }) => {
      const number = Number(`${plan.a}${plan.b}${plan.c}${plan.d}`);
      return {
        metrics: number === 7319 ? { up: 50, down: 50 } : number % 2 ? { up: 100, down: 0 } : { up: 0, down: 100 },
      };
    });
    const { commit } = await play(domain, scenarioOf(DIGITS, RIVALS));
    expect(commit).toMatchObject({ basis: 'agreement', plan: { a: 7, b: 3, c: 1, d: 9 } });
    expect(new Set(asked.map(canonical)).size).toBe(10_000);
  });

  it('keeps to a budget, and then claims no proof', async () => {
    const { domain, asked } = externalOn(({ plan }) => ({ metrics: { up: plan.a, down: plan.b } }));
    const { escalation } = await play(domain, scenarioOf(DIGITS, RIVALS, { searchBudget: 100 }));
    expect(escalation).toMatchObject({ proved: false, reason: expect.stringContaining('none was found') });
    expect(new Set(asked.map(canonical)).size).toBe(100);
  });

  it('commits the same plan whatever the order and the names of the parties', async () => {
    const commits = [
      ['x', 'y', 'z'],
      ['z', 'x', 'y'],
    ].flatMap((ids) =>
      [false, true].map(async (reversed) => {
        const parties = ids.map((id, at) => ({ id, targets: [{ metric: `m${at}`, aspiration: 100, floor: 20 }] }));
        const scenario = scenarioOf(CHOICES, reversed ? parties.toReversed() : parties, { world: 5 });
        return canonical((await play(externalOn(rugged).domain, scenario)).commit.plan);
      }),
    );
    expect(new Set(await Promise.all(commits)).size).toBe(1);
  });
});

it('finds a narrow region of a million plans within 2,000 forecasts', async () => {
  const { domain, asked } = externalOn(({ plan: { x, y, z } }) => ({
    metrics: { off: Math.abs(x - 81) + Math.abs(y - 17) + Math.abs(x + y - z - 40) },
  }));
  const choices = ['x', 'y', 'z'].map((id) => ({ id, min: 0, max: 99 }));
  const { commit } = await play(
    domain,
    scenarioOf(choices, [{ id: 'p', targets: [{ metric: 'off', aspiration: 0, floor: 1 }] }]),
  );
  expect(commit.plan).toEqual({ x: 81, y: 17, z: 58 });
  expect(new Set(asked.map(canonical)).size).toBe(2_000);
});

describe('the plans of a schema', () => {
  const flag = z.boolean();
  const digit = z.int().min(0).max(2);

  it.each([
    ['an object', z.object({ a: z.enum(['x', 'y']), b: digit, c: flag }), 12],
    ['an optional field', z.object({ a: digit.optional(), b: digit.nullable(), c: digit.default(0) }), 48],
    [
      'a union',
      z.discriminatedUnion('k', [z.object({ k: z.literal('a'), n: digit }), z.object({ k: z.literal('b') })]),
      4,
    ],
    ['a bounded list', z.array(digit).min(1).max(3), 39],
    ['a tuple', z.tuple([digit, flag]), 6],
    ['a record with listed keys', z.record(z.enum(['a', 'b']), digit), 9],
    [
      'steps, and bounds that are left out',
      z.object({ a: z.number().min(0).max(1).multipleOf(0.1), b: z.int().gt(0).lt(4) }),
      33,
    ],
  ])('are all listed, each once: %s', (_name, schema, count) => {
    const space = spaceOfSchema(schema, undefined);
    const plans = space.all();
    expect([space.count, space.whole, new Set(plans.map(canonical)).size]).toEqual([count, true, count]);
    for (const plan of plans) schema.parse(plan);
    const picks = fc.tuple(...space.genes.map(({ size }) => fc.nat(size - 1)));
    fc.assert(
      fc.property(picks, (picked) => void expect(plans).toContainEqual(space.valueAt(picked))),
      { seed: 1 },
    );
  });

  it.each([
    [z.object({ a: z.number().min(0).max(1) }), { a: 0 }],
    [z.object({ a: z.int() }), { a: 5 }],
    [z.array(z.object({ who: z.string(), n: digit })), [{ who: 'a', n: 1 }]],
    [z.array(z.enum(['a', 'b'])), []],
  ])('start from the example, and are not called complete, where it sets no bound: %#', (schema, example) => {
    const space = spaceOfSchema(schema, example);
    expect([space.whole, space.valueAt(space.start)]).toEqual([false, example]);
  });

  it('name the field that cannot be searched', () => {
    expect(() => spaceOfSchema(z.object({ stops: z.array(z.object({ town: z.string() })) }), { stops: [] })).toThrow(
      /plan\.stops\[0\]\.town.*"choices"/,
    );
  });
});

describe('a domain with no search', () => {
  it('passes the conformance suite with choices', () =>
    checkDomain(oxygen, packagePath('examples', 'oxygen', 'night.yaml')));

  it('is searched from its schema and its hold, where nearly every plan is infeasible', async () => {
    const wards = { a: 18, b: 12, c: 20 };
    const shareOf = (plan, id) => plan.shares.find(({ ward }) => ward === id)?.amount ?? 0;
    const ids = Object.keys(wards);
    const domain = defineDomain({
      id: 'shares',
      version: '1',
      evidence: z.object({ id: z.string(), kind: z.literal('none') }),
      plan: z.object({ shares: z.array(z.object({ ward: z.string(), amount: z.int().min(0).max(1000) })) }),
      roster: () => ids.map((id) => ({ id, name: id, objective: 'Enough.' })),
      open: () => ({}),
      applyEvidence: () => ({ result: 'rejected', reason: 'None.' }),
      commit: (world) => world,
      outcome: () => ({}),
      publicView: (world) => world,
      observations: () => [],
      withObservations: (view) => view,
      agenda: () => ({ voters: ids.map((id) => ({ id, weight: 1 })), rule: 'unanimous', maxExchanges: 8 }),
      normalise: (_view, plan) => ({ shares: ids.map((ward) => ({ ward, amount: shareOf(plan, ward) })) }),
      hold: () => ({ shares: [] }),
      forecast: (_view, plan) => ({
        violations:
          plan.shares.reduce((sum, { amount }) => sum + amount, 0) > 53 ? [{ code: 'over', message: 'over' }] : [],
        metrics: {},
        targets: Object.entries(wards).map(([id, floor]) => ({
          id,
          label: id,
          agent: id,
          better: 'higher',
          value: shareOf(plan, id),
          aspiration: floor + 4,
          floor,
          hard: true,
        })),
      }),
    });
    const { commit } = await play(domain, { domain: 'shares', name: 'T' });
    expect(commit.summary).toBe('shares: ((ward: a, amount: 19), (ward: b, amount: 13), (ward: c, amount: 21))');
  });
});
