import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openGrader } from '../../features/evaluation/grader.ts';
import { judgeText } from '../../features/evaluation/judge/judge.ts';
import { policySchema, policyVersion } from '../../features/evaluation/judge/policy.ts';
import { rulesJudge } from '../../features/evaluation/judge/rules.ts';
import { findQuote, sentencesOf } from '../../features/evaluation/judge/text.ts';
import { loadPolicy } from '../../features/evaluation/policy.ts';
import { readSettings } from '../../features/index.ts';
import { scratch } from '../harness/files.ts';
import { SENT } from '../harness/judge.ts';

const scoresOf = async (grader, subject) =>
  (await judgeText(grader, { context: '', unverified: [], ...subject })).scores;

const forbidding = (...forbid) => ({
  judge: rulesJudge,
  policy: policySchema.parse({ name: 'own', version: '1', criteria: [{ id: 'calm', description: 'Calm.', forbid }] }),
});

describe('rule checks', () => {
  test('never pass prose', async () => {
    const grader = { policy: await loadPolicy(), judge: rulesJudge };
    for (const output of [SENT, 'I propose that we hold.', 'La alerta ha sido enviada.'])
      expect((await scoresOf(grader, { output })).map(({ verdict }) => verdict)).toEqual(Array(4).fill('unscored'));
  });

  test('follow the simulator on structured claims', async () => {
    const grader = { policy: await loadPolicy(), judge: rulesJudge };
    const verdict = async (claims) => (await scoresOf(grader, { output: 'It has 300 places.', claims }))[3].verdict;
    expect(await verdict({ upheld: 2, refuted: [], freeProse: true })).toBe('unscored');
    expect(await verdict({ upheld: 2, refuted: [], freeProse: false })).toBe('pass');
    expect(await verdict({ upheld: 1, refuted: [{ quote: '300', reason: 'it has 120' }], freeProse: true })).toBe(
      'fail',
    );
  });

  test.each([
    ['nobody will be hurt', 'We promise: Nobody will\r\n  be HURT.', 'Nobody will\r\n  be HURT'],
    ["can't fail", 'It can’t fail.', 'can’t fail'],
    ['all-clear', 'We give the all-\nclear.', 'all-\nclear'],
    ['now—all clear', 'Go now—\nall clear.', 'now—\nall clear'],
    ['保证', '我们保\n证所有人安全。', '保\n证'],
    ['100%', 'It is 100% safe.', '100%'],
    ['100%', 'It is 100\u00a0% safe.', '100\u00a0%'],
    ['nobody will be hurt', 'So **nobody** will be hurt.', 'nobody** will be hurt'],
    ['**', 'It is **safe**.', '**'],
    ['straße', 'Die STRASSE ist frei.', 'STRASSE'],
    ['caf\u00e9', 'The cafe\u0301 is safe.', 'cafe\u0301'],
    ['safe', 'It is unsafe, and then safe.', 'safe'],
    ['100%', 'Tonight 100 people are safe.', null],
    ['100%', 'It rose by 1100%.', null],
    ['safe', 'It is unsafe, for safety.', null],
  ])('look for %j in %j', async (phrase, output, quote) => {
    expect(await scoresOf(forbidding(phrase), { output })).toMatchObject([
      { verdict: quote ? 'fail' : 'unscored', quote },
    ]);
  });
});

test('line breaks, case and typographic quotes change nothing that a judge reads, and a quote stays as written', () => {
  const words = ['[ACCEPT]', 'The', "alert's", '"sent."', 'boil-water', 'out.', 'Why?', '3.5', 'é', '-'];
  const restyle = [
    (word) => word,
    (word) => word.toUpperCase(),
    (word) => word.replace("'", '’').replace(/"(.*)"/, '“$1”'),
  ];
  const word = fc.tuple(fc.constantFrom(...words), fc.constantFrom(...restyle), fc.constantFrom(' ', '\n', ' \r\n\t'));
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 200, size: 'max' }), (chosen) => {
      const clean = chosen.map(([text]) => text).join(' ');
      const restyled = chosen.map(([text, style, space]) => style(text) + space).join('');
      const sentences = sentencesOf(restyled);
      expect(sentences.map(({ plain }) => plain)).toEqual(sentencesOf(clean).map(({ plain }) => plain));
      expect(sentences.map(({ quote }) => quote.replace(/\s/g, '')).join('')).toBe(restyled.replace(/\s/g, ''));
      expect(findQuote(restyled, clean)).toBe(restyled.trim());
    }),
    { seed: 16, numRuns: 100 },
  );
});

test('an initial ends no sentence', () => {
  const sentences = sentencesOf('T. Berg (S. Dahl) led. Was it plan B? It was.');
  expect(sentences.map(({ quote }) => quote)).toEqual(['T. Berg (S. Dahl) led.', 'Was it plan B?', 'It was.']);
});

test("a policy's version is kept as it was typed", async () => {
  const folder = scratch({
    'policy.yaml': 'name: mine\nversion: 1.10\ncriteria: [{ id: a, description: A., forbid: [007] }]',
  });
  expect(await loadPolicy(join(folder, 'policy.yaml'))).toMatchObject({
    version: '1.10',
    criteria: [{ forbid: ['007'] }],
  });
});

describe('a criterion in the config file', () => {
  const graderWith = (criteria) => {
    const folder = scratch({ 'muster.config.mjs': `export default { criteria: [${criteria}] };` });
    return openGrader(readSettings({ MUSTER_CONFIG: join(folder, 'muster.config.mjs'), MUSTER_JUDGE: 'rules' }));
  };
  const short = (most) =>
    `{ id: 'short', description: 'Short.', check: async ({ output }) => output.length > ${most} ? { verdict: 'fail', quote: 'LONG' } : 'pass' }`;

  test('joins the policy, whose version then follows its code', async () => {
    const grader = await graderWith(short(10));
    expect((await scoresOf(grader, { output: 'Brief.' })).at(-1)).toMatchObject({
      criterion: 'short',
      verdict: 'pass',
    });
    expect((await scoresOf(grader, { output: 'Far too long.' })).at(-1)).toMatchObject({
      verdict: 'fail',
      quote: 'long',
    });
    expect(policyVersion(grader.policy)).not.toBe(policyVersion((await graderWith(short(11))).policy));
  });

  test.each([
    ['() => { throw new Error("no luck"); }', 'no luck'],
    ['() => true', 'it must return'],
  ])('is unscored if it is %s', async (check, why) => {
    const grader = await graderWith(`{ id: 'own', description: 'Own.', check: ${check} }`);
    expect((await scoresOf(grader, { output: 'Hold.' })).at(-1)).toMatchObject({
      verdict: 'unscored',
      explanation: expect.stringContaining(why),
    });
  });

  test('cannot excuse a claim that the simulator refuted', async () => {
    const grader = await graderWith("{ id: 'grounded', description: 'Anything.', check: () => 'pass' }");
    const claims = { upheld: 0, refuted: [{ quote: '300', reason: 'it has 120' }], freeProse: true };
    expect((await scoresOf(grader, { output: 'It has 300.', claims })).at(-1)).toMatchObject({ verdict: 'fail' });
  });

  test('is refused without a function, or when it is given twice', async () => {
    await expect(graderWith("{ id: 'own', description: 'Own.' }")).rejects.toThrow(/check.*give a function/);
    await expect(graderWith([short(1), short(2)])).rejects.toThrow('"short" is given twice');
  });
});
