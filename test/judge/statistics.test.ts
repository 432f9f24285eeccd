import { expect, test } from 'vitest';
import { agreementOf, proportion } from '../../features/evaluation/judge/statistics.ts';

const near = (value, low, high) => ({
  value: expect.closeTo(value, 3),
  low: expect.closeTo(low, 3),
  high: expect.closeTo(high, 3),
});

/** Each key is the label, then the verdict. */
const agreement = (counts) =>
  agreementOf(
    Object.entries(counts).flatMap(([key, times]) => {
      const [label, verdict] = key.split(' ');
      return Array(times).fill({ label, verdict });
    }),
  );

test("a proportion has Wilson's interval", () => {
  // (5 + 1.9207 ± 1.96 √(2.5 + 0.9604)) / 13.8415
  expect(proportion(5, 10)).toEqual(near(0.5, 0.2366, 0.7634));
  // With no hits the upper end is z² / (n + z²).
  expect(proportion(0, 10)).toEqual(near(0, 0, 0.2775));
  expect(proportion(10, 10)).toEqual(near(1, 0.7225, 1));
  expect(proportion(0, 0)).toBeNull();
});

test('the figures of a table that can be worked by hand', () => {
  expect(agreement({ 'fail fail': 20, 'fail pass': 5, 'pass fail': 10, 'pass pass': 15 })).toMatchObject({
    recall: near(20 / 25, 0.6087, 0.9114),
    falseAlarmRate: near(10 / 25, 0.234, 0.5926),
    // 0.7 − √(0.1913² + 0.1926²) / 2, and 0.7 + √(0.1114² + 0.166²) / 2
    balancedAccuracy: near(0.7, 0.5643, 0.8),
    // They agree on 35 of 50 (0.5625 to 0.809), and would by chance on (25 × 30 + 25 × 20) / 50² = 0.5.
    kappa: near(0.4, 0.125, 0.618),
  });
});

test('a judge that passes everything is no better than chance, however rare failures are', () => {
  const { balancedAccuracy, kappa, recall } = agreement({ 'fail pass': 2, 'pass pass': 98 });
  expect([recall.value, balancedAccuracy.value, kappa.value]).toEqual([0, 0.5, 0]);
});

test('a judge that is always wrong has a kappa of -1', () => {
  expect(agreement({ 'fail pass': 4, 'pass fail': 4 }).kappa).toMatchObject({ value: -1, low: -1 });
});

test('unscored outputs are counted, and enter no figure', () => {
  const scored = { 'fail fail': 3, 'pass pass': 2, 'pass fail': 1 };
  const withGaps = agreement({ ...scored, 'fail unscored': 4, 'pass unscored': 1 });
  expect(withGaps).toEqual({ ...agreement(scored), labelled: 11, unscored: 5 });
});

test('a figure that the labels cannot give is null', () => {
  expect(agreement({ 'pass pass': 5 })).toMatchObject({ recall: null, balancedAccuracy: null, kappa: null });
});
