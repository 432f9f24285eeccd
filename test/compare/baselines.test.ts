import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ship } from '../../domains/ship/domain.ts';
import { paretoDistance } from '../../domains/table/comparison.ts';
import { table } from '../../domains/table/domain.ts';
import { contestedScenario } from '../../domains/wildfire/contested.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { compareScenario } from '../../features/compare/compare.ts';
import { runNegotiated } from '../../features/compare/negotiated.ts';
import { runPlanner } from '../../features/compare/planner.ts';
import { loadSubject } from '../../features/compare/subject.ts';
import { packagePath } from '../../files/package-path.ts';
import { preset, presetNames, viewOf } from '../domains/incidents.ts';
import { loaded } from '../harness/scenarios.ts';

const ruleOf = (domain) => domain.comparison.baselines.find(({ id }) => id === 'fixed-rule');

/** The outcome under the fixed rule, and each view that it saw with the plan that it gave. */
async function underRule(domain, scenario) {
  const decisions = [];
  const plan = (view) => decisions[decisions.push({ view, plan: ruleOf(domain).plan(view) }) - 1].plan;
  const world = await runPlanner({ domain, scenario, seed: 1, baseline: { ...ruleOf(domain), plan } });
  return { outcome: domain.outcome(world), decisions };
}

describe('the fixed rule', () => {
  const presets = [wildfire, ship].flatMap((domain) => presetNames(domain).map((name) => [name, domain]));
  test.each(presets)('gives only feasible orders in %s, on public news alone', async (name, domain) => {
    const { decisions } = await underRule(domain, preset(domain, name));
    expect(decisions.length).toBeGreaterThan(0);
    for (const { view, plan } of decisions) {
      expect(view.facts).toEqual([]);
      expect(domain.forecast(view, domain.normalise(view, plan)).violations).toEqual([]);
    }
  });

  test('shelters everyone when nothing is hidden from it, and plans again when a road closes', async () => {
    const script = [{ atSeconds: 300, evidence: { id: 'tree', kind: 'road-closed', road: 'creek-bridge' } }];
    const { outcome, decisions } = await underRule(wildfire, preset(wildfire, 'normal', { observations: [], script }));
    expect(outcome).toMatchObject({ sheltered: 140, unsheltered: 0 });
    expect(decisions.map(({ plan }) => JSON.stringify(plan).includes('creek-bridge'))).toEqual([true, false]);
  });

  test('keeps the vehicles at work when the most threatened community cannot be reached', async () => {
    expect((await underRule(wildfire, preset(wildfire, 'compound-failure'))).outcome.sheltered).toBeGreaterThanOrEqual(
      90,
    );
  });

  test('fights a fire aboard that somebody denies, and musters all who are listed', async () => {
    const { outcome, decisions } = await underRule(ship, preset(ship, 'flood-and-fire', { observations: [] }));
    const jobs = decisions.flatMap(({ plan }) => plan.teams.flatMap((team) => team.jobs));
    expect(jobs).toContainEqual({ action: 'smother', compartment: 'generator-room' });
    expect(outcome.unmustered).toBe(0);
  });
});

test('on a generated map, more knowledge gives less loss, and only the rule misses a floor', async () => {
  const subject = await loadSubject('Wildfire/Generated', [wildfire]);
  const { contenders, closed, gains, seeds } = await compareScenario(subject, 1, { from: 13 });
  const [muster, single, informed, rule, ceiling] = contenders.map(({ runs }) => runs[0]);
  expect(seeds).toEqual([13]);
  expect(contenders.map(({ id }) => id)).toEqual(['muster', 'single-agent', 'informed-agent', 'fixed-rule', 'ceiling']);
  expect(ceiling.loss).toBeLessThanOrEqual(muster.loss);
  expect(muster.loss).toBeLessThan(Math.min(single.loss, rule.loss));
  expect(closed.value).toBeCloseTo((rule.loss - muster.loss) / (rule.loss - ceiling.loss), 3);
  expect(Object.values(gains).map(({ value }) => value)).toEqual(
    [rule.loss - single.loss, single.loss - informed.loss, informed.loss - muster.loss].map((gain) =>
      expect.closeTo(gain, 3),
    ),
  );
  expect([muster, rule, ceiling].map(({ floorsMissed }) => floorsMissed > 0)).toEqual([false, true, false]);
  expect([muster, single, rule, ceiling].map(({ disclosedPercent }) => disclosedPercent)).toEqual([100, null, 0, 100]);
});

test.each([
  ['wildfire', ['ceiling.ts', 'world.ts']],
  ['ship', ['comparison.ts', 'world.ts']],
])('in %s, only the outcome and the ceiling read the loss figure', (domain, readers) => {
  const reads = (file) => /lossOf|LOSS_WEIGHTS/.test(readFileSync(packagePath('domains', domain, file), 'utf8'));
  expect(
    readdirSync(packagePath('domains', domain), { recursive: true }).filter(
      (file) => file.endsWith('.ts') && reads(file),
    ),
  ).toEqual(readers);
});

test('a table is compared by its Nash product, and its first party alone would dictate', async () => {
  const issues = [{ id: 'crane', options: ['east', 'shared', 'west', 'idle'] }];
  const parties = [
    { id: 'west', threshold: 0, scores: { crane: [10, 80, 100, 0] } },
    { id: 'east', threshold: 20, scores: { crane: [100, 80, 10, 0] } },
  ];
  const { contenders, gains } = await compareScenario(loaded({ domain: 'table', name: 'Crane', issues, parties }), 1);
  // West's best deal fails. Of those that pass, `shared` has 80 × 60 and `east` has 10 × 80.
  expect(contenders.map(({ means }) => means.nashShare)).toEqual([1, 0, 1, 0.1667, 1]);
  expect(Object.values(gains).map(({ value }) => value)).toEqual([-0.1667, 1, 0]);
  expect(
    paretoDistance(table.open(loaded({ domain: 'table', name: 'Crane', issues, parties }).scenario), [3]),
  ).toBeCloseTo(Math.hypot(0.1, 1), 9);
});

test('with least-bad as its standing instruction, compound-failure does better than the fixed rule', async () => {
  const scenario = preset(wildfire, 'compound-failure');
  const { situation } = await runNegotiated({
    domain: wildfire,
    scenario: { ...scenario, unanswered: { afterSeconds: 60, choose: 'least-bad' } },
  });
  expect(situation.commit.basis).toBe('standing-instruction');
  expect(situation.outcome.loss).toBeLessThan((await underRule(wildfire, scenario)).outcome.loss);
});

test('a contested map gives each agent secrets, and targets that cannot all be met', () => {
  const scenario = contestedScenario(1);
  const view = viewOf(wildfire, wildfire.open(scenario, 1));
  const forecasts = wildfire.nearestMisses(view).map((plan) => wildfire.forecast(view, plan));
  expect(new Set(scenario.observations.map(({ agent }) => agent)).size).toBe(3);
  expect(forecasts.every(({ targets }) => targets.some(({ value, aspiration }) => value > aspiration))).toBe(true);
});

test("no limit on messages binds a baseline's plan", async () => {
  const plan = { numbers: Array.from({ length: 20_000 }, (_, index) => index) };
  const domain = {
    ...wildfire,
    normalise: (_view, given) => given,
    forecast: () => ({ violations: [], metrics: {}, targets: [] }),
    commit: (world, committed) => ({ ...world, committed }),
  };
  const baseline = { ...ruleOf(wildfire), plan: () => plan };
  const scenario = preset(wildfire, 'normal', { script: [] });
  expect((await runPlanner({ domain, scenario, seed: 1, baseline })).committed).toEqual(plan);
});
