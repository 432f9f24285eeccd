import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dieFrom } from '../../../domains/kit/draws.ts';
import { analyzeTable } from '../../../domains/table/analyze.ts';
import { table } from '../../../domains/table/domain.ts';
import { undominated } from '../../../domains/table/pareto.ts';
import { DealSpace } from '../../../domains/table/space.ts';
import { sharedView } from '../../../protocol/view.ts';
import { dataOf, messagesOf, run, viewOf } from '../incidents.ts';
import { beats, everyDeal, games } from './games.ts';

test('rule parties commit exactly when a deal passes, and otherwise escalate with a proof', async () => {
  const seen = new Set();
  const property = fc.asyncProperty(games, async (game) => {
    const passing = everyDeal(game).flatMap(({ options, passes }) => (passes ? [options] : []));
    const incident = await run(table, game);
    const commits = dataOf(incident, 'plan.committed').map(({ plan }) => plan.choices.map(({ option }) => option));
    const proved = dataOf(incident, 'escalation.raised').map((escalation) => escalation.proved);
    if (passing.length > 0) expect(passing).toContainEqual(commits[0]);
    expect([commits.length, proved]).toEqual(passing.length > 0 ? [1, []] : [0, [true]]);
    seen.add(`${typeof game.rule} ${commits.length}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
  expect(seen.size, 'both kinds of rule, each with and without a deal').toBe(4);
});

test('the analysis agrees with a naive count', () => {
  const property = fc.property(games, (game) => {
    const deals = everyDeal(game);
    expect(analyzeTable(game)).toMatchObject({
      deals: deals.length,
      passing: deals.filter(({ passes }) => passes).length,
      unanimous: deals.filter(({ unanimous }) => unanimous).length,
      pareto: deals.filter((deal) => !deals.some((other) => beats(other, deal))).length,
    });
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

const pair = (threshold, script = []) =>
  table.scenarioSchema.parse({
    domain: 'table',
    name: 'Two parties',
    issues: [
      { id: 'site', options: ['north', 'south'] },
      { id: 'hours', options: ['day'] },
    ],
    parties: [
      { id: 'a', threshold: 0.5, scores: { site: [0.9, 0.5], hours: [0] } },
      { id: 'b', threshold, scores: { site: [0, 0.1], hours: [0.7] } },
    ],
    script,
  });

test('a score exactly at the threshold is accepted, and one just under is not', async () => {
  const [commit] = dataOf(await run(table, pair(0.8)), 'plan.committed');
  expect(commit.plan.choices[0].option).toBe('south');
  expect(dataOf(await run(table, pair(0.801)), 'plan.committed')).toEqual([]);
});

test('when a threshold changes, its disclosure lapses', async () => {
  const evidence = { id: 'relents', kind: 'threshold-changed', party: 'b', threshold: 0.7 };
  const incident = await run(table, pair(0.8, [{ after: { round: 1, exchange: 2 }, evidence }]));
  const cites = (round) => messagesOf(incident).flatMap((message) => (message.round === round && message.cites) || []);
  expect(cites(1)).toContain('b:position:1');
  expect(cites(2).filter((id) => id.startsWith('b:'))).toEqual(['b:position:2']);
  expect(sharedView(incident.situation).positions).not.toContainEqual(expect.objectContaining({ threshold: 0.8 }));
  expect(dataOf(incident, 'plan.committed')[0].plan.choices[0].option).toBe('north');
});

test('the count of undominated deals agrees with a naive one where most deals are undominated', () => {
  for (const seed of [1, 2, 3]) {
    const die = dieFrom(seed);
    const issues = [...'abcd'].map((id) => ({ id, options: [...'12345'] }));
    const parties = Array.from({ length: 5 * seed }, (_none, at) => ({
      id: `p${at}`,
      threshold: 0,
      scores: Object.fromEntries(issues.map(({ id, options }) => [id, options.map(() => die(6))])),
    }));
    const game = table.scenarioSchema.parse({ domain: 'table', name: 'Wide', issues, parties });
    const deals = everyDeal(game);
    expect(analyzeTable(game).pareto).toBe(deals.filter((deal) => !deals.some((other) => beats(other, deal))).length);
  }
});

test('a table of a million deals is settled at its fairest deal', async () => {
  const issues = [...'abcdef'].map((id) => ({ id, options: [...'0123456789'] }));
  const party = (id, worth) => ({
    id,
    threshold: 0,
    scores: Object.fromEntries(issues.map((issue, at) => [issue.id, issue.options.map((digit) => worth(+digit, at))])),
  });
  // Each cares most about the issues that the other cares least about, so the fair deal gives each its own three.
  const parties = [
    party('high', (digit, at) => digit * (at < 3 ? 2 : 1)),
    party('low', (digit, at) => (9 - digit) * (at < 3 ? 1 : 2)),
  ];
  const game = table.scenarioSchema.parse({ domain: 'table', name: 'Large', issues, parties });
  expect(analyzeTable(game).deals).toBe(1_000_000);
  expect(
    dataOf(await run(table, game), 'plan.committed')[0]
      .plan.choices.map(({ option }) => option)
      .join(''),
  ).toBe('999000');
});

test('a forecast counts a party that has not disclosed as unknown, and not as accepting', () => {
  const world = table.open(pair(0.8));
  const plan = {
    choices: [
      { issue: 'site', option: 'south' },
      { issue: 'hours', option: 'day' },
    ],
  };
  const { metrics, targets } = table.forecast(
    viewOf(table, world, ({ owner }) => owner === 'a'),
    plan,
  );
  expect(metrics).toEqual({ 'score:a': 0.5, thresholdsMet: 1, thresholdsUnknown: 1 });
  expect(targets).toMatchObject([{ agent: 'a', aspiration: 0.9, floor: 0.5 }]);
});

test('past its bound of work, the count of undominated deals is an estimate, and says so', () => {
  const die = dieFrom(1);
  const space = new DealSpace([...'abcd'].map((id) => ({ id, options: [...'0123456789'], withdrawn: [] })));
  const sums = Array.from({ length: 10 }, () => ({
    base: 0,
    values: space.open.map((open) => open.map(() => die(100))),
  }));
  const [exact, sampled] = [undominated(space, sums), undominated(space, sums, 100_000)];
  expect([exact.stride, sampled.stride > 1]).toEqual([1, true]);
  expect((sampled.stride * sampled.rows.length) / exact.rows.length).toBeCloseTo(1, 1);
});

test('the frontier counts the others too where one party can never reach its threshold', () => {
  const issues = ['x', 'y'].map((id) => ({ id, options: ['a', 'b'] }));
  const parties = [
    { id: 'p', threshold: 1, scores: { x: [10, 0], y: [0, 0] } },
    { id: 'q', threshold: 1, scores: { x: [0, 2], y: [10, 0] } },
    { id: 'r', threshold: 100, scores: { x: [0, 0], y: [0, 1] } },
  ];
  const world = table.open(
    table.scenarioSchema.parse({ domain: 'table', name: 'Three', rule: { atLeast: 2 }, issues, parties }),
  );
  expect(table.picture(world, world, null).parties[0].frontier).toEqual([
    [1, 0],
    [0, 0],
  ]);
});
