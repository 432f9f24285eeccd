import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyzeTable } from '../../domains/table/analyze.ts';
import { table } from '../../domains/table/domain.ts';
import { sharedView } from '../../protocol/view.ts';
import { dataOf, messagesOf, run } from './incidents.ts';

const exactly = (length, arbitrary) => fc.array(arbitrary, { minLength: length, maxLength: length });
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

const games = fc
  .tuple(fc.integer({ min: 2, max: 5 }), fc.array(fc.integer({ min: 2, max: 4 }), { minLength: 1, maxLength: 3 }))
  .chain(([count, sizes]) => {
    const ids = Array.from({ length: count }, (_party, index) => `p${index}`);
    const position = fc.tuple(
      fc.integer({ min: 3 * sizes.length, max: 6 * sizes.length }),
      fc.tuple(...sizes.map((size) => exactly(size, fc.nat(9)))),
    );
    const quorum = fc.record({ atLeast: fc.integer({ min: 1, max: count }), including: fc.subarray(ids) });
    return fc.tuple(exactly(count, position), fc.oneof(fc.constant('unanimous'), quorum)).map(([positions, rule]) =>
      table.scenarioSchema.parse({
        domain: 'table',
        name: 'A random game',
        rule,
        issues: sizes.map((size, issue) => ({ id: `i${issue}`, options: [...'abcd'].slice(0, size) })),
        parties: positions.map(([threshold, scores], party) => ({
          id: ids[party],
          threshold,
          scores: Object.fromEntries(scores.map((row, issue) => [`i${issue}`, row])),
        })),
      }),
    );
  });

/** The naive twin: it shares no code with the domain. */
function everyDeal({ issues, parties, rule }) {
  const deals = issues.reduce(
    (some, { options }) => some.flatMap((deal) => options.map((one) => [...deal, one])),
    [[]],
  );
  return deals.map((options) => {
    const totals = parties.map(({ scores }) =>
      sum(issues.map((issue, index) => scores[issue.id][issue.options.indexOf(options[index])])),
    );
    const content = parties.filter(({ threshold }, index) => totals[index] >= threshold).map(({ id }) => id);
    const unanimous = content.length === parties.length;
    const passes =
      rule === 'unanimous'
        ? unanimous
        : content.length >= rule.atLeast && rule.including.every((id) => content.includes(id));
    return { options, totals, unanimous, passes };
  });
}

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
    const beats = (a, b) => a.totals.every((total, party) => total >= b.totals[party]) && sum(a.totals) > sum(b.totals);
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
