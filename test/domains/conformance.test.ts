import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { canonical } from '../../protocol/canonical.ts';
import { forecastSchema } from '../../protocol/forecast.ts';
import { openSituation, situationAfter } from '../../protocol/record/situation.ts';
import { verifyRecord } from '../../protocol/verify/verify.ts';
import { dataOf, preset, presetNames, run, shortlist, viewOf } from './incidents.ts';

const WORLDS_PER_PRESET = 4;

const copy = (value) => JSON.parse(JSON.stringify(value));

function frozen(value) {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value)) {
    for (const inner of Object.values(Object.freeze(value))) frozen(inner);
  }
  return value;
}

/** Every string in a value, by the name of the field that holds it. */
function wordsIn(value, field = '', words = new Map()) {
  if (typeof value === 'string') words.set(field, [...(words.get(field) ?? []), value]);
  else if (Array.isArray(value)) for (const item of value) wordsIn(item, field, words);
  else if (value) for (const [key, inner] of Object.entries(value)) wordsIn(inner, key, words);
  return words;
}

/** Values that fit a JSON Schema. Most strings are ones that real plans have in that field, so that they get far. */
function fitting(schema, words, field = '') {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => fitting(choice, words, field)));
  if (schema.enum || 'const' in schema) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  switch (schema.type) {
    case 'object': {
      const fields = Object.entries(schema.properties).map(([key, inner]) => [key, fitting(inner, words, key)]);
      return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [], noNullPrototype: true });
    }
    case 'array':
      return fc.array(fitting(schema.items, words, field), { minLength: schema.minItems ?? 0, maxLength: 3 });
    case 'string':
      return fc.oneof(
        { weight: 20, arbitrary: fc.constantFrom(...(words.get(field) ?? ['nothing'])) },
        { weight: 1, arbitrary: fc.constantFrom('', '__proto__', 'constructor', ...[...words.values()].flat()) },
      );
    case 'boolean':
      return fc.boolean();
    case 'null':
      return fc.constant(null);
    default:
      return fc.integer({
        min: Math.max(-1_000, schema.minimum ?? -1_000),
        max: Math.min(1_000, schema.maximum ?? 1_000),
      });
  }
}

/** The first world, the last, and some between. */
function worldsOf(domain, { entries: [opening, ...rest] }) {
  let situation = openSituation(domain, opening.data);
  const worlds = new Set([situation.world]);
  for (const entry of rest) {
    situation = situationAfter(situation, entry);
    worlds.add(situation.world);
  }
  const stride = Math.ceil(worlds.size / WORLDS_PER_PRESET);
  return [...worlds].filter((_world, index) => index % stride === 0 || index === worlds.size - 1).map(frozen);
}

const CASES = BUILT_IN_DOMAINS.flatMap((domain) => presetNames(domain).map((name) => [domain.id, name, domain]));

test('every domain has a preset', () => {
  expect(new Set(CASES.map(([id]) => id)).size).toBe(BUILT_IN_DOMAINS.length);
});

describe.each(CASES)('%s/%s', (_id, name, domain) => {
  let scenario, incident, worlds, plans;
  beforeAll(async () => {
    scenario = frozen(preset(domain, name));
    incident = await run(domain, scenario);
    worlds = worldsOf(domain, incident);
    plans = frozen(dataOf(incident, 'message').flatMap(({ envelope }) => envelope.plan ?? []));
  }, 60_000);

  test('its record verifies, and no turn fails', () => {
    const verification = verifyRecord(incident.exportRecord(), { domains: BUILT_IN_DOMAINS });
    expect(verification).toMatchObject({ valid: true, forecasts: 'reproduced' });
    expect(dataOf(incident, 'turn.failed')).toEqual([]);
  });

  test('the scenario that a record stores parses to itself', () => {
    expect(domain.scenarioSchema.parse(copy(scenario))).toEqual(scenario);
  });

  test('worlds are plain JSON', () => {
    for (const world of worlds) expect(copy(world)).toEqual(world);
  });

  test('methods change no argument, and give the same on a copy', () => {
    const everything = (world) => {
      const view = frozen(viewOf(domain, world));
      const plan = plans.find((plan) => domain.forecast(view, plan).violations.length === 0) ?? domain.hold(view);
      const end = domain.advance(frozen(domain.commit(world, plan)), domain.endSeconds(world), []);
      return [
        scenario.script.slice(0, 5).map(({ evidence }) => domain.applyEvidence(world, evidence)),
        [domain.agenda(view), domain.forecast(view, plan), domain.describePlan(view, plan), domain.proveNoPlan?.(view)],
        [end, domain.outcome(end), domain.picture?.(world, view, plan)],
      ];
    };
    expect(domain.open(scenario, scenario.seed)).toEqual(worlds[0]);
    for (const world of worlds) expect(canonical(everything(copy(world)))).toBe(canonical(everything(world)));
  });

  test('hold is feasible on every view', () => {
    for (const view of worlds.flatMap((world) => [viewOf(domain, world), viewOf(domain, world, () => false)])) {
      expect(domain.forecast(view, domain.hold(view)).violations).toEqual([]);
    }
  });

  test('search gives feasible plans, and the same ones again', () => {
    const world = worlds.find((world) => domain.agenda(domain.publicView(world)));
    const agent = domain.agenda(domain.publicView(world)).voters[0].id;
    const view = frozen(viewOf(domain, world, ({ owner }) => owner === agent));
    const found = shortlist(domain, view, agent);
    expect(found.length).toBeGreaterThan(0);
    for (const plan of found) expect(domain.forecast(view, domain.planSchema.parse(plan)).violations).toEqual([]);
    expect(shortlist(domain, copy(view), agent)).toEqual(found);
  });

  test('any plan that fits the schema has one normal form and a forecast, and can be committed if feasible', () => {
    const anyPlan = fitting(z.toJSONSchema(domain.planSchema), wordsIn(plans));
    const property = fc.property(fc.constantFrom(...worlds), anyPlan, (world, written) => {
      const parsed = domain.planSchema.safeParse(written);
      fc.pre(parsed.success);
      const view = viewOf(domain, world);
      const plan = domain.normalise(view, parsed.data);
      expect(domain.normalise(view, domain.planSchema.parse(plan))).toEqual(plan);
      expect(domain.normalise(domain.publicView(world), parsed.data)).toEqual(plan);
      forecastSchema.parse(domain.forecast(view, parsed.data));
      expect(domain.describePlan(view, plan)).toMatch(/^.+$/);
      if (forecastSchema.parse(domain.forecast(view, plan)).violations.length > 0) return;
      domain.outcome(domain.advance(domain.commit(world, plan), domain.endSeconds(world), []));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('the public view holds no observation', () => {
    for (const world of worlds) {
      const shown = canonical(domain.publicView(world));
      for (const { id, text, fact } of domain.observations(world)) {
        for (const secret of [id, text, fact]) expect(shown).not.toContain(canonical(secret));
      }
    }
  });
});
