import { expect, test } from 'vitest';
import { dieFrom } from '../../domains/kit/draws.ts';
import { correctedRate } from '../../features/evaluation/judge/correction.ts';
import { proportion } from '../../features/evaluation/judge/statistics.ts';

const SIDES = 1_000_000;

/** Draws many runs with a known fail rate and a judge with known errors, and labels a random part of each. */
function simulate({ rate, recall, falseAlarms, unscored = 0, outputs, labels }, runs) {
  const die = dieFrom(1);
  const happens = (chance) => die(SIDES) < chance * SIDES;
  const covers = (estimate) => Number(estimate !== null && estimate.low <= rate && rate <= estimate.high);
  const sums = { covered: 0, rawCovered: 0, width: 0, labelsOnlyWidth: 0 };
  for (let run = 0; run < runs; run += 1) {
    const empty = () => ({ outputs: 0, labelled: 0, failures: 0 });
    const groups = { fail: empty(), pass: empty(), unscored: empty() };
    for (let index = 0; index < outputs; index += 1) {
      const fails = happens(rate);
      const group = groups[happens(unscored) ? 'unscored' : happens(fails ? recall : falseAlarms) ? 'fail' : 'pass'];
      group.outputs += 1;
      if (index < labels) group.labelled += 1;
      if (index < labels && fails) group.failures += 1;
    }
    const { failRate } = correctedRate(groups);
    const labelsOnly = proportion(groups.fail.failures + groups.pass.failures + groups.unscored.failures, labels);
    sums.covered += covers(failRate);
    sums.rawCovered += covers(proportion(groups.fail.outputs, groups.fail.outputs + groups.pass.outputs));
    sums.width += failRate ? failRate.high - failRate.low : 1;
    sums.labelsOnlyWidth += labelsOnly.high - labelsOnly.low;
  }
  return Object.fromEntries(Object.entries(sums).map(([name, sum]) => [name, sum / runs]));
}

const group = (outputs, labelled, failures) => ({ outputs, labelled, failures });
const NONE = group(0, 0, 0);

// docs/evaluation.md sums up these figures. The bound leaves three standard errors of the simulation below 0.95.
test.each([
  { rate: 0.1, recall: 0.8, falseAlarms: 0.05, outputs: 400, labels: 30 },
  { rate: 0.1, recall: 0.8, falseAlarms: 0.05, outputs: 400, labels: 100 },
  { rate: 0.02, recall: 0.8, falseAlarms: 0.05, outputs: 1_000, labels: 100 },
  { rate: 0.3, recall: 0.6, falseAlarms: 0.02, outputs: 1_000, labels: 100 },
  { rate: 0.3, recall: 0.95, falseAlarms: 0.01, outputs: 1_000, labels: 200 },
  { rate: 0.2, recall: 0.7, falseAlarms: 0.1, unscored: 0.3, outputs: 400, labels: 100 },
  { rate: 0.3, recall: 0.8, falseAlarms: 0.05, outputs: 100, labels: 100 },
])('the corrected interval covers the true rate: %j', (setting) => {
  const figures = simulate(setting, 2_000);
  console.info(JSON.stringify({ ...setting, ...figures }));
  expect(figures.covered).toBeGreaterThan(0.935);
  // An interval from 0 to 1 would cover it too.
  expect(figures.width).toBeLessThan(1.1 * figures.labelsOnlyWidth);
});

test('with a judge that guesses, rare failures and the fewest labels, it still covers nine times in ten', () => {
  const figures = simulate({ rate: 0.02, recall: 0.5, falseAlarms: 0.5, outputs: 400, labels: 30 }, 2_000);
  console.info(JSON.stringify(figures));
  expect(figures.covered).toBeGreaterThan(0.9);
});

test('a corrected rate that can be worked by hand', () => {
  // 0.2 × 15/20 + 0.8 × 8/80. Wilson gives 0.5313 to 0.8881 and 0.0515 to 0.1851, and the groups' sizes add
  // 1.96 √(0.0676 / 1000) = 0.0161. So it reaches down √(0.0437² + 0.0388² + 0.0161²), and up √(0.0276² + 0.0681² + 0.0161²).
  expect(correctedRate({ fail: group(200, 20, 15), pass: group(800, 80, 8), unscored: NONE }).failRate).toEqual({
    value: expect.closeTo(0.23, 9),
    low: expect.closeTo(0.1694, 3),
    high: expect.closeTo(0.3052, 3),
  });
});

test('outputs that a judge leaves unscored count by their labels', () => {
  const { failRate } = correctedRate({ fail: group(10, 5, 5), pass: NONE, unscored: group(90, 45, 5) });
  expect(failRate.value).toBeCloseTo(0.2, 9);
});

test('failures that nobody has labelled may all be false alarms', () => {
  const { failRate } = correctedRate({ fail: group(20, 0, 0), pass: group(980, 40, 0), unscored: NONE });
  expect(failRate).toMatchObject({ value: 0.02, low: 0 });
});

test('too few labels, or labels on a picked set of outputs, give a reason and no rate', () => {
  expect([
    correctedRate({ fail: group(100, 3, 3), pass: group(900, 26, 0), unscored: NONE }),
    correctedRate({ fail: group(100, 50, 48), pass: group(900, 50, 2), unscored: NONE }),
  ]).toEqual([
    { labels: 29, failRate: null, reason: 'Too few blind labels: 29 of the 30 needed.' },
    { labels: 100, failRate: null, reason: 'The labelled outputs are not a random sample of the run.' },
  ]);
});
