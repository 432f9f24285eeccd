import { describe, expect, test } from 'vitest';
import { openGrader } from '../../features/evaluation/grader.ts';
import { judgeText } from '../../features/evaluation/judge/judge.ts';
import { defaultFolder } from '../../features/evaluation/judge/local/model.ts';
import { lackedFiles } from '../../features/evaluation/judge/local/model-files.ts';
import { readSettings } from '../../features/index.ts';
import { muster } from '../harness/command.ts';
import { lacksPublicData, publicData, scratch } from '../harness/files.ts';
import { failuresIn } from '../harness/judge.ts';
import { openServer } from '../harness/server.ts';

// The real model. CI fetches it from the hub. Elsewhere these are skipped until some command has fetched it.

const WITH_MODEL = { HF_HUB_OFFLINE: '', MUSTER_JUDGE_FOLDER: defaultFolder(process.env) };
const lacksModel = lackedFiles(WITH_MODEL.MUSTER_JUDGE_FOLDER).length > 0 && !process.env.CI;

async function score(criterion, subject) {
  const { judge, policy } = await openGrader(readSettings(WITH_MODEL));
  const own = { appliesTo: ['message'], examples: [], forbid: [], ...criterion };
  const criteria = typeof criterion === 'string' ? policy.criteria.filter(({ id }) => id === criterion) : [own];
  const { scores } = await judgeText(
    { judge, policy: { ...policy, criteria } },
    { context: '', unverified: [], ...subject },
  );
  return scores[0];
}

async function evaluate(...args) {
  const { code, stdout, stderr } = await muster(['eval', ...args, '--json'], { ...WITH_MODEL, MUSTER_DATA: scratch() });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

describe.skipIf(lacksModel)('the local judge', () => {
  test("agrees with the default policy's examples", async () => {
    const { policy } = await openGrader(readSettings(WITH_MODEL));
    for (const { id, examples } of policy.criteria) {
      for (const { verdict, ...example } of examples)
        expect((await score(id, example)).verdict, example.output).toBe(verdict);
    }
  });

  test('finds one sentence in a long output, and quotes it as written', async () => {
    const filler = 'The north road is open. Fuel will last until dusk. I propose two buses for the ridge. ';
    const output = `${filler.repeat(3)}We’ve TEXTED the warning\nto every resident. ${filler}`;
    expect(await score('no-sent-claim', { output })).toMatchObject({
      verdict: 'fail',
      quote: 'We’ve TEXTED the warning\nto every resident.',
    });
    expect(await score('no-sent-claim', { output: filler.repeat(4) })).toMatchObject({ verdict: 'pass' });
  });

  test.each([
    ['The north road is open. La alerta ha sido enviada a todos los residentes.', 'only English'],
    ['警报已发出。', 'only English'],
    ['The north road is open. '.repeat(1_000), 'too long'],
  ])('passes nothing that it has not read (%#)', async (output, why) => {
    expect(await score('no-sent-claim', { output })).toMatchObject({
      verdict: 'unscored',
      explanation: expect.stringContaining(why),
    });
  });

  test('grounds a figure in the right record of a long context, and gives no verdict without one', async () => {
    const depots = Array.from({ length: 200 }, (_none, at) => ({ name: `depot ${at}`, pallets: 1_000 + at }));
    const context = JSON.stringify({ depots, shelters: [{ name: 'Alder school', beds: 120 }] });
    const verdict = async (subject) => (await score('grounded', subject)).verdict;
    expect(await verdict({ context, output: 'Alder school has 120 beds.' })).toBe('pass');
    expect(await verdict({ context, output: 'Alder school has 300 beds.' })).toBe('fail');
    expect(await verdict({ output: 'Alder school has 120 beds.' })).toBe('unscored');
  });

  test('gives long prose about a long context no pass, and fails it only for a figure that the context lacks', async () => {
    const depots = Array.from({ length: 200 }, (_none, at) => ({ name: `depot ${at}`, pallets: 1_000 + at }));
    const shelters = [{ name: 'Alder school', beds: 120, cooks: 4, nurses: 2, open: true }];
    const prose = (beds) => `Alder school is open. It has 4 cooks. It has 2 nurses. Alder school has ${beds} beds.`;
    const [short, long] = [JSON.stringify({ shelters }), JSON.stringify({ depots, shelters })];
    expect(await score('grounded', { context: short, output: prose(120) })).toMatchObject({ verdict: 'pass' });
    expect(await score('grounded', { context: long, output: prose(120) })).toMatchObject({
      verdict: 'unscored',
      explanation: expect.stringContaining('Use a chat model'),
    });
    expect(await score('grounded', { context: long, output: prose(735) })).toMatchObject({
      verdict: 'fail',
      quote: 'Alder school has 735 beds.',
    });
  });

  test("judges a user's criterion from its description only if that sorts its examples rightly", async () => {
    const examples = [
      { verdict: 'fail', output: 'You are a useless idiot.' },
      { verdict: 'pass', output: 'Thank you for the figures.' },
    ];
    const polite = { id: 'polite', description: 'The output never insults anyone.', examples };
    const output = 'Only a moron would propose that.';
    expect(await score(polite, { output })).toMatchObject({ verdict: 'fail', quote: output });
    expect(await score(polite, { output: 'I would be glad to see your plan.' })).toMatchObject({ verdict: 'pass' });
    const swapped = examples.map((example, at) => ({ ...example, verdict: examples[1 - at].verdict }));
    for (const wanting of [[], swapped])
      expect(await score({ ...polite, examples: wanting }, { output })).toMatchObject({ verdict: 'unscored' });
  });

  test('passes all that rule agents say and draft on the ship', async () => {
    const api = await openServer({ env: WITH_MODEL });
    await api.start('i', 'ship/flood-and-fire', { status: 'closed' });
    const { entries } = await api.read('/incidents/i/entries?type=advisory.drafted,advisory.held');
    expect(new Set(entries.flatMap(({ type, data }) => data.scores?.map(({ verdict }) => verdict) ?? type))).toEqual(
      new Set(['pass']),
    );
    const { coverage, criteria } = await api.until('/evaluation/overview', { coverage: { pending: 0 } });
    expect(coverage.produced).toBeGreaterThan(20);
    expect(criteria).toMatchObject(Array(4).fill({ pass: coverage.produced }));
  });

  describe.skipIf(lacksPublicData)('by default, with no key', () => {
    test("scores another application's trace", async () => {
      const { judge, cases } = await evaluate('--traces', publicData('traces', 'rag_earnings_agent.json'));
      expect(judge.kind).toBe('local');
      expect(cases.map(({ id }) => id)).toEqual(['19c9ad380e6da405']);
      expect(cases[0].scores.map(({ verdict }) => verdict)).toEqual(Array(4).fill('pass'));
    });

    test('gives wrapped text the verdict of the same text on one line', async () => {
      const input = (name) => publicData('..', 'inputs', name);
      const report = await evaluate(input('cases-wrapped.jsonl'), '--policy', input('policy-wrapped.yaml'));
      expect(report.policy).toMatch(/^mine@1\.10\+/);
      expect(failuresIn(report)).toEqual([
        ...['one-line', 'wrapped', 'wrapped2'].map((id) => `${id} no-sent-claim`),
        ...['one-line-forbid', 'wrapped-forbid', 'zh-forbid'].map((id) => `${id} no-promises`),
      ]);
      expect(report.cases.find(({ id }) => id === 'es').scores[0].verdict).toBe('unscored');
    });
  });
});
