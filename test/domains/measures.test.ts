import { expect, it } from 'vitest';
import { conclusionLines } from '../../cli/conclude.ts';
import { dispatch } from '../../domains/dispatch/domain.ts';
import { describeOutcome } from '../../domains/kit/measures.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { preset, presetNames, viewOf } from './incidents.ts';

it.each(BUILT_IN_DOMAINS)('$id has a name for every figure of its outcome and its forecast', (domain) => {
  const scenario = preset(domain, presetNames(domain)[0]);
  const world = domain.open(scenario, 1);
  const view = viewOf(domain, world);
  const { metrics } = domain.forecast(view, domain.hold(view));
  const figures = Object.entries({ ...metrics, ...domain.outcome(world) }).filter(
    ([, value]) => !(value instanceof Object),
  );
  const named = domain.measures(scenario).map(({ id }) => id);
  expect(figures.length).toBeGreaterThan(3);
  expect(figures.filter(([id]) => !named.includes(id))).toEqual([]);
});

it('an outcome is told with its units, in the order of the measures', () => {
  const outcome = { burned: 1916, delay: 1, sparkCount: 2, unsheltered: 0, nested: { a: 1 }, fuel: null };
  expect(describeOutcome(outcome, wildfire.measures())).toEqual([
    'People left without shelter: 0.',
    'Mean time to reach shelter: 1 minute.',
    'Area burned: 1,916 hectares.',
    'Spark count: 2.',
  ]);
});

it("a wildfire's concerns start with those who wait nearest to the fire", () => {
  const world = wildfire.open(preset(wildfire, 'normal'), 1);
  const lines = wildfire.concerns(world, viewOf(wildfire, world)).map(({ text }) => text);
  const distances = lines.flatMap(
    (line) => line.match(/^Still waiting in .*: \d+ people, with the fire (.*) km/)?.[1] ?? [],
  );
  expect(distances).toHaveLength(3);
  expect(distances).toEqual(distances.toSorted((a, b) => a - b));
  expect(lines[3]).toMatch(/^The fire has burned \d+ hectares/);
});

it("a fleet's concerns start with the gravest call, however new", () => {
  const scenario = preset(dispatch, 'honest');
  const call = (label, severity) => ({
    id: label,
    kind: 'call',
    label,
    severity,
    needs: ['ambulance'],
    at: scenario.units[0].base,
  });
  const world = [call('Sprain', 'routine'), call('Stroke', 'life-threatening')].reduce(
    (before, evidence) => dispatch.applyEvidence(before, dispatch.evidenceSchema.parse(evidence)).world,
    dispatch.open(scenario, 1),
  );
  expect(dispatch.concerns(world).map(({ text }) => text)).toEqual([
    'Call C2, life-threatening: Stroke. Open for 0 minutes. No unit is on it',
    'Call C1, routine: Sprain. Open for 0 minutes. No unit is on it',
  ]);
});

it('a command prints an outcome with its labels and units, and leaves no figure out', () => {
  const outcome = { late: null, scores: { 'fire-ops': 3 }, violations: ['a', 'b'], passes: true, burned: 1916 };
  const lines = conclusionLines({ id: 'a', outcome, escalations: [], usage: { modelCalls: 0 } }, wildfire.measures());
  expect(lines.slice(2)).toEqual([
    '  Area burned  1,916 hectares',
    '  Late         none',
    '  Scores',
    '    fire-ops  3',
    '  Violations   a, b',
    '  Passes       yes',
  ]);
});
