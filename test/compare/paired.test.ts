import { expect, test } from 'vitest';
import { meanOf, ratioOf } from '../../features/compare/paired.ts';
import { scoreContenders, shareClosed } from '../../features/compare/score.ts';

const near = (value, low, high) => ({
  value: expect.closeTo(value, 3),
  low: expect.closeTo(low, 3),
  high: expect.closeTo(high, 3),
});
const pairsOf = (above, below) => above.map((value, index) => ({ above: value, below: below[index] }));

// Printed tables give Student's t at 97.5% as 12.7062, 4.3027 and 2.7764, for 1, 2 and 4 degrees of freedom.
test.each([
  [[0, 2], 1, 12.7062],
  [[1, 2, 3], 2, 4.3027 / Math.sqrt(3)],
  [[-1, -2, -3, -4, -5], -3, 2.7764 * Math.sqrt(2.5 / 5)],
  [[7, 7, 7], 7, 0],
])('the mean of %j is %d, give or take %d', (values, mean, margin) => {
  expect(meanOf(values)).toEqual(near(mean, mean - margin, mean + margin));
});

test('one value has no interval, and none has no mean', () => {
  expect([meanOf([4]), meanOf([])]).toEqual([{ value: 4, low: null, high: null }, null]);
});

test('over a constant, a ratio has the interval of the mean', () => {
  const margin = 4.3027 / Math.sqrt(3) / 10;
  expect(ratioOf(pairsOf([7, 8, 9], [10, 10, 10]))).toEqual(near(0.8, 0.8 - margin, 0.8 + margin));
});

test('at either end of its interval, a ratio leaves a paired difference that just reaches zero', () => {
  const pairs = pairsOf([8, 15, 9, 20, 11], [10, 16, 14, 21, 12]);
  const { value, low, high } = ratioOf(pairs);
  const leftBy = (ratio) => meanOf(pairs.map(({ above, below }) => above - ratio * below));
  expect(value).toBeCloseTo(63 / 73, 3);
  expect(leftBy(low).low).toBeCloseTo(0, 2);
  expect(leftBy(high).high).toBeCloseTo(0, 2);
});

test('a distance that may be zero bounds no ratio, and one that is not positive gives none', () => {
  expect(ratioOf(pairsOf([1, 9], [1, 19]))).toEqual({ value: 0.5, low: null, high: null });
  expect(ratioOf(pairsOf([1, 2], [0, 0]))).toBeNull();
});

function scored(losses, better = 'lower') {
  const figures = [{ id: 'loss', label: 'Loss', better }];
  const field = Object.entries(losses).map(([id, runs]) => ({ id, runs: runs.map((loss) => ({ loss })) }));
  return { figures, contenders: scoreContenders(field, figures) };
}

test('differences are paired by seed, and leave out a seed on which either has no figure', () => {
  const { contenders } = scored({ muster: [100, 200, 300, null, 5], other: [101, 202, 303, 9, null] });
  const margin = 4.3027 / Math.sqrt(3);
  expect(contenders[0]).toMatchObject({ means: { loss: 151.25 }, differences: {} });
  expect(contenders[1].differences.loss).toEqual({
    ...near(-2, -2 - margin, -2 + margin),
    lower: 3,
    same: 0,
    higher: 0,
  });
});

test('the share closed is a ratio of totals, over seeds and over scenarios', () => {
  const won = scored({ muster: [20, 120], 'fixed-rule': [100, 200], ceiling: [0, 100] });
  const lost = scored({ muster: [140, 140], 'fixed-rule': [100, 100], ceiling: [0, 0] });
  const rising = scored({ muster: [9, 9], 'fixed-rule': [0, 0], ceiling: [10, 10] }, 'higher');
  const shares = [[won], [lost], [won, lost], [rising]].map((scenarios) => shareClosed(scenarios).value);
  expect(shares).toEqual([0.8, -0.4, 0.2, 0.9]);
  expect(shareClosed([scored({ muster: [1, 2], 'fixed-rule': [3, 4] })])).toBeNull();
});
