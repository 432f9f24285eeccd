import { Context } from '@temporalio/activity';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { openArchive } from '../../features/index.ts';
import { MODEL_KINDS } from '../../models/settings.ts';
import { reportEvidence } from '../../service/incidents/report.ts';
import { launch, muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { criteriaOf, judgeBy } from '../harness/judge.ts';
import { callTools, fail, hang, inTurn, modelServer } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { budgetNeeds } from '../harness/scenarios.ts';
import { speakerOf } from '../harness/sensible-model.ts';
import { openWithModel } from '../harness/with-model.ts';

describe('no stale commit', () => {
  it.each(MODEL_KINDS)('aborts the HTTP requests in flight to %s when evidence comes', async (kind) => {
    const rig = await openWithModel(undefined, {}, kind);
    rig.model.script.push(hang, hang);
    await rig.begin();
    await eventually(() => expect(rig.model.requests).toHaveLength(2));
    await reportEvidence(rig.muster, 'i', budgetNeeds('e', 40), 'operator');

    await rig.until('i', { status: 'closed', rounds: [{ outcome: 'voided' }, { outcome: 'committed' }] });
    await eventually(async () => {
      expect(rig.model.requests.slice(0, 2)).toMatchObject([{ aborted: true }, { aborted: true }]);
      expect((await rig.attemptsOf('budget'))[0]).toMatchObject({ round: 1, errorClass: 'aborted' });
    });
    expect(await rig.entries('i', 'turn.failed')).toEqual([]);
  });
});

describe('nothing lost, nothing twice', () => {
  it('makes a call again, and counts no vote and no failure, when the worker stops in the middle of it', async () => {
    const rig = await openWithModel(inTurn(hang));
    await rig.begin({ limits: { stepAttempts: 1 } });
    await eventually(() => expect(rig.requestsOf('budget')).toHaveLength(1));
    await rig.restartWorker();

    await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
    const [first, second] = rig.requestsOf('budget');
    expect([first.aborted, second.raw]).toEqual([true, first.raw]);
    expect(await rig.entries('i', 'turn.failed', 'message.dropped')).toEqual([]);
  });

  it.each(MODEL_KINDS)(
    'uses the stored reply of %s when an attempt ends between its call and its result',
    async (kind) => {
      const rig = await openWithModel(undefined, {}, kind);
      const { steps } = rig.muster.store;
      const finish = steps.finish.bind(steps);
      let lost = 0;
      steps.finish = async (...args) => {
        if (Context.current().info.attempt > 1) return finish(...args);
        lost += 1;
        throw new Error('The database went away.');
      };
      await rig.begin();

      const { usage } = await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
      expect(lost).toBeGreaterThan(2);
      expect([rig.model.requests.length, usage.modelCalls]).toEqual([lost, lost]);
    },
  );

  it('makes no finished call again after kill -9 in the middle of a turn', async () => {
    const budget = inTurn(callTools(['get_local_observations', {}]), hang);
    const model = await modelServer((body) => (speakerOf(body) === 'budget' ? budget(body) : undefined));
    const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress'), ...model.env };
    const args = ['run', 'table/clinic', '--id', 'c', '--agents', 'claude', '--json'];
    const { store, close } = await openArchive(env);
    onTestFinished(close);
    const first = launch(args, env);
    await eventually(async () => {
      const attempts = await store.attempts.list({ incidentId: 'c' });
      expect(attempts.filter(({ reply }) => reply)).toHaveLength(3);
      expect(model.requests).toHaveLength(4);
    });
    first.child.kill('SIGKILL');
    await first.done;

    const { code, stdout } = await muster(args, env);
    expect([code, JSON.parse(stdout)]).toMatchObject([
      0,
      { status: 'closed', usage: { modelCalls: model.requests.length } },
    ]);
    const answered = model.requests.filter(({ status }) => status === 200).map(({ raw }) => raw);
    expect(new Set(answered).size).toBe(answered.length);
    expect(model.requests.filter(({ aborted }) => aborted)).toMatchObject([{ raw: answered[3] }]);
    const counted = (await store.modelCalls.counts({ fromMs: 0, bucketMs: 2 ** 50 })).flatMap(({ input, output }) => [
      input,
      output,
    ]);
    const reported = model.requests.flatMap(({ usage }) => Object.values(usage ?? {}));
    expect(counted.reduce((a, b) => a + b)).toBe(reported.reduce((a, b) => a + b));
  });
});

it.each([
  ['claude', 'ANTHROPIC_API_KEY'],
  ['openai', 'OPENAI_BASE_URL'],
])('says plainly that agents of the kind %s need %s', async (kind, variable) => {
  const { code, stderr } = await muster(['run', 'table/clinic', '--agents', kind], { MUSTER_DATA: scratch() });
  expect([code, stderr]).toEqual([2, expect.stringContaining(`${variable} is not set`)]);
});

it('a run in which every call is refused exits 1 and says why, and one with an answer does not', async () => {
  const model = await modelServer(() => fail(400, { message: 'No such field.' }), 'openai');
  const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress'), ...model.env };
  const run = () => muster(['run', 'table/deadlock', '--agents', 'openai', '--json'], env);
  const refused = await run();
  expect([refused.code, refused.stderr]).toEqual([
    1,
    expect.stringMatching(/Every model call was refused.*No such field/),
  ]);
  expect(JSON.parse(refused.stdout).status).toBe('awaiting-human');

  model.script.push(() => undefined);
  expect((await run()).code).toBe(0);
});

it('a model of the kind openai judges turns and takes them again, and unreported tokens stay unknown', async () => {
  const model = await modelServer((body) => (criteriaOf(body) ? judgeBy({}, body) : undefined), 'openai');
  model.reportsUsage = false;
  const env = {
    MUSTER_DATA: scratch(),
    TEMPORAL_ADDRESS: inject('temporalAddress'),
    MUSTER_MODEL: 'small',
    ...model.env,
  };
  const run = await muster(['run', 'table/deadlock', '--id', 'd', '--agents', 'openai'], env);
  expect(run.stdout).toMatch(/\d+ model calls. Their tokens are unknown/);

  const args = ['eval', '--incident', 'd', '--limit', '2', '--judge', 'openai', '--rerun', '--json'];
  expect(JSON.parse((await muster(args, env)).stdout)).toMatchObject({
    source: expect.stringContaining('rerun:d with small@'),
    judge: { kind: 'openai', id: expect.stringContaining('openai:small+') },
    coverage: { judged: 2 },
    usage: { inputTokens: null },
  });
});
