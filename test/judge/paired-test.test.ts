import { expect, test } from 'vitest';
import { evaluationLines } from '../../cli/eval/lines.ts';
import { pairedTest } from '../../features/evaluation/judge/paired-test.ts';
import { criterionResults } from '../../features/evaluation/rates.ts';
import { changesBetween } from '../../features/evaluation/report.ts';

const moves = (fixed, worse) =>
  pairedTest('calm', [
    { criterion: 'calm', before: 'fail', after: 'pass', count: fixed },
    { criterion: 'calm', before: 'pass', after: 'fail', count: worse },
    { criterion: 'calm', before: 'pass', after: 'pass', count: 50 },
    { criterion: 'calm', before: 'fail', after: 'unscored', count: 9 },
    { criterion: 'other', before: 'fail', after: 'pass', count: 50 },
  ]);

test.each([
  [0, 0, 1, false],
  [3, 3, 1, false],
  [5, 0, 2 / 32, false],
  [6, 0, 2 / 64, true],
  [2, 10, (2 * (1 + 12 + 66)) / 4_096, true],
  // The normal approximation gives 2 Φ(−199 / √20,200) = 0.1615.
  [10_000, 10_200, 0.1615, false],
])('%i fixed against %i worse has a p of %f', (fixed, worse, pValue, beyondChance) => {
  const pairs = fixed + worse + 50;
  expect(moves(fixed, worse)).toMatchObject({ pairs, unscored: 9, pValue: expect.closeTo(pValue, 3), beyondChance });
});

/** Every case is labelled as a pass, and the judge fails the first few. */
function reportWith(failures, source) {
  const cases = Array.from({ length: 40 }, (_, index) => ({
    id: `c${index}`,
    scores: [{ criterion: 'calm', verdict: index < failures ? 'fail' : 'pass', quote: 'Run!', explanation: '' }],
  }));
  const scores = cases.map(({ scores: [score] }) => ({ ...score, label: 'pass', blindLabel: 'pass' }));
  const criteria = criterionResults([{ id: 'calm', description: '' }], scores, scores);
  return { source, policy: 'p', judge: { kind: 'local', id: 'local:m' }, coverage: {}, cases, criteria };
}

test('the command prints the corrected rate beside the raw one, and whether a rerun differs beyond chance', () => {
  const after = reportWith(2, 'service:shop');
  const changes = changesBetween(reportWith(8, 'incidents'), after);
  const text = evaluationLines({ ...after, changes, usage: { modelCalls: 0, inputTokens: 0 } }).join('\n');
  expect(text).toContain('judged by a small model on this machine (local:m)');
  expect(text).toContain('Spans received from shop');
  expect(text).toMatch(/calm +38 +2 +0 +0.05 \(0.01 to 0.17\) +0.00 \(0.00 to 0.10\)/);
  expect(text).toMatch(/calm +40 +0 +6 +0 +beyond chance \(p = 0.031\)/);
});
