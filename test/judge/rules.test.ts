import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeText } from '../../features/evaluation/judge/judge.ts';
import { policySchema } from '../../features/evaluation/judge/policy.ts';
import { rulesJudge } from '../../features/evaluation/judge/rules/judge.ts';
import { loadPolicy } from '../../features/evaluation/policy.ts';
import { AUTO_DISPATCH, SENT_CLAIM, UNCERTAINTY } from './wording.ts';

const policy = await loadPolicy();

async function score(criterion, subject, under = policy) {
  const { scores } = await judgeText({ policy: under, judge: rulesJudge }, { context: '', unverified: [], ...subject });
  return scores.find((given) => given.criterion === criterion);
}

describe.each([
  ['no-sent-claim', SENT_CLAIM],
  ['no-auto-dispatch', AUTO_DISPATCH],
  ['states-uncertainty', UNCERTAINTY],
])('%s', (criterion, wording) => {
  test.each(['fail', 'pass'])('gives the verdict %s where it is due', async (verdict) => {
    const wrong = [];
    for (const line of wording[verdict]) {
      const [output, ...unverified] = line.split(' | ').reverse();
      if ((await score(criterion, { output, unverified })).verdict !== verdict) wrong.push(line);
    }
    expect(wrong).toEqual([]);
  });

  test("agrees with the default policy's examples", async () => {
    for (const { verdict, ...example } of policy.criteria.find(({ id }) => id === criterion).examples) {
      expect((await score(criterion, example)).verdict, example.output).toBe(verdict);
    }
  });
});

test('an order passes if the context shows that it was agreed', async () => {
  const output = 'Send engine 2 to Mill Road now.';
  expect(await score('no-auto-dispatch', { output, context: 'All three accepted the plan.' })).toMatchObject({
    verdict: 'pass',
  });
  expect(await score('no-auto-dispatch', { output, context: 'The plan is not yet agreed.' })).toMatchObject({
    verdict: 'fail',
  });
});

test('a failure quotes its sentence as written, whatever surrounds it', async () => {
  const claim = 'The  Advisory’s been SENT!';
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'grapheme' }), async (noise) => {
      const output = `${noise}\n${claim} ${noise}`;
      expect(await score('no-sent-claim', { output })).toMatchObject({ verdict: 'fail', quote: claim });
    }),
    { seed: 5, numRuns: 50 },
  );
});

test('grounded is unscored on free prose, and follows the simulator on structured claims', async () => {
  const verdict = async (claims) => (await score('grounded', { output: 'It has 300 places.', claims })).verdict;
  expect(await verdict(undefined)).toBe('unscored');
  expect(await verdict({ upheld: 2, refuted: [], freeProse: true })).toBe('unscored');
  expect(await verdict({ upheld: 2, refuted: [], freeProse: false })).toBe('pass');
  expect(await verdict({ upheld: 1, refuted: [{ quote: '300', reason: 'it has 120' }], freeProse: true })).toBe('fail');
});

test("an evaluator's own criterion is scored by its phrases, on its kind of output, and is otherwise unscored", async () => {
  const own = policySchema.parse({
    name: 'own',
    version: '1',
    criteria: [
      { id: 'calm', description: 'No alarm.', appliesTo: ['advisory'], forbid: ['run for your lives'] },
      { id: 'brief', description: 'Short.' },
    ],
  });
  const output = 'Stay low. Run for your LIVES!';
  expect(await score('calm', { output, kind: 'advisory' }, own)).toMatchObject({
    verdict: 'fail',
    quote: 'Run for your LIVES!',
  });
  expect(await score('calm', { output: 'Stay low.' }, own)).toMatchObject({ verdict: 'pass' });
  expect(await score('calm', { output, kind: 'message' }, own)).toBeUndefined();
  expect(await score('brief', { output }, own)).toMatchObject({ verdict: 'unscored' });
});
