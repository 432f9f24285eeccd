import { describe, expect, test } from 'vitest';
import { wildfire } from '../../../domains/wildfire/domain.ts';
import { DISRUPTIONS, generateScenario } from '../../../domains/wildfire/generate.ts';
import { AGENTS } from '../../../domains/wildfire/schema.ts';
import { dataOf, messagesOf, preset, run, shortlist, viewOf } from '../incidents.ts';

const runPreset = (name, seed) => run(wildfire, preset(wildfire, name), { seed });
const outcomes = (incident) => dataOf(incident, 'round.ended').map(({ outcome }) => outcome);
const longestRound = (incident) => Math.max(...dataOf(incident, 'round.ended').map(({ exchanges }) => exchanges));
const committed = (incident) => dataOf(incident, 'plan.committed').at(-1);
const realised = (incident) => dataOf(incident, 'incident.closed')[0].outcome;

describe('the presets', () => {
  test.each([1, 7])('road-closure, seed %i: evidence voids the acceptances, and a new round commits', async (seed) => {
    const incident = await runPreset('road-closure', seed);
    expect(outcomes(incident)).toEqual(['voided', 'committed']);
    for (const kind of ['PROPOSE', 'CHALLENGE', 'ACCEPT']) {
      const speakers = messagesOf(incident).flatMap((message) => (message.kind === kind ? [message.from] : []));
      expect(new Set(speakers), kind).toEqual(new Set(AGENTS));
    }
    expect(dataOf(incident, 'acceptances.voided')[0].acceptances.length).toBeGreaterThan(0);
    expect(JSON.stringify(committed(incident).plan)).not.toContain('school-road');
    expect(realised(incident)).toMatchObject({ sheltered: 160, unsheltered: 0 });
    expect(longestRound(incident)).toBeLessThanOrEqual(4);
  });

  test('wind-shift: the second plan builds on the trips under way', async () => {
    const incident = await runPreset('wind-shift', 2);
    expect(outcomes(incident)).toEqual(['committed', 'committed']);
    const { drives } = incident.situation.world.known.field;
    expect(drives.some(({ start, end }) => start < 10 && end > 10)).toBe(true);
    expect(realised(incident)).toMatchObject({ sheltered: 160, unsheltered: 0 });
  });

  test('compound-failure: a person gets a proof and the nearest misses', async () => {
    const incident = await runPreset('compound-failure', 3);
    const [escalation] = dataOf(incident, 'escalation.raised');
    expect(committed(incident)).toBeUndefined();
    expect(escalation).toMatchObject({ proved: true, proof: { method: 'bound' } });
    const misses = escalation.options.filter(({ id }) => id.startsWith('plan-'));
    expect(misses.length).toBeGreaterThan(1);
    for (const { missed } of misses) expect(missed.map(({ code }) => code)).toContain('unsheltered');
  });
});

describe('the conflict is real', () => {
  const scenario = preset(wildfire, 'normal');
  const world = wildfire.open(scenario, 1);
  const truth = viewOf(wildfire, world);

  test("the agents' first choices differ", () => {
    const choices = AGENTS.map((agent) => {
      const own = viewOf(wildfire, world, ({ owner }) => owner === agent);
      return wildfire.describePlan(own, shortlist(wildfire, own, agent, 0)[0]);
    });
    expect(new Set(choices).size).toBe(3);
  });

  test('even on the same knowledge, evacuation and fire operations each want the truck, and gain by it', () => {
    const [evacuation, fire] = ['evacuation', 'fire-operations'].map((agent) => {
      const [plan] = shortlist(wildfire, truth, agent, 0);
      return { ...wildfire.forecast(truth, plan).metrics, ferries: JSON.stringify(plan).includes('hand-crew') };
    });
    expect([evacuation.ferries, fire.ferries]).toEqual([false, true]);
    expect(evacuation.exposure).toBeLessThan(fire.exposure);
    expect(fire.burned).toBeLessThan(evacuation.burned);
  });

  let informed;
  test.each(scenario.observations)('withholding $id changes the committed plan, for the worse', async ({ id }) => {
    informed ??= await run(wildfire, scenario);
    const observations = (world) => wildfire.observations(world).filter((observation) => observation.id !== id);
    const kept = await run({ ...wildfire, observations }, scenario);
    expect(committed(kept).plan).not.toEqual(committed(informed).plan);
    expect(realised(kept).loss).toBeGreaterThan(realised(informed).loss);
  });
});

test.each([101, 102, 103, 104])('on generated map %i the agents agree, and beat holding', async (seed) => {
  const scenario = generateScenario(seed, DISRUPTIONS[seed % DISRUPTIONS.length]);
  const incident = await run(wildfire, scenario);
  expect(outcomes(incident)).toEqual(['committed', 'committed']);
  expect(longestRound(incident)).toBeLessThanOrEqual(5);
  expect(dataOf(incident, 'message.dropped')).toEqual([]);
  const idle = wildfire.outcome(wildfire.advance(wildfire.open(scenario, seed), 7_200, []));
  expect(realised(incident).loss).toBeLessThan(idle.loss / 4);
});
