import fc from 'fast-check';
import { table } from '../../../domains/table/domain.ts';

const exactly = (length, arbitrary) => fc.array(arbitrary, { minLength: length, maxLength: length });
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

export const games = fc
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
export function everyDeal({ issues, parties, rule }) {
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

export const beats = (a, b) =>
  a.totals.every((total, party) => total >= b.totals[party]) && sum(a.totals) > sum(b.totals);

/** A seller and a buyer with one issue, whose options are the prices from 0 up. */
export function price(count, thresholds, secret = [false, false]) {
  const prices = Array.from({ length: count }, (_none, at) => at);
  const parties = [prices, prices.toReversed()].map((scores, at) => ({
    ...{ id: ['seller', 'buyer'][at], threshold: thresholds[at], private: secret[at] },
    scores: { price: scores },
  }));
  return table.scenarioSchema.parse({
    domain: 'table',
    name: 'A price',
    issues: [{ id: 'price', options: prices }],
    parties,
  });
}
