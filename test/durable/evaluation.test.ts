import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { openJudging } from '../../features/evaluation/grader.ts';
import { Runs } from '../../features/evaluation/runs.ts';
import { RoundQueue } from '../../features/evaluation/store/round-queue.ts';
import { packagePath } from '../../files/package-path.ts';
import { ownHome } from '../../service/resuming/home.ts';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { criteriaOf, DISPATCH, failuresIn, judgeBy, plant, SENT, subjectOf } from '../harness/judge.ts';
import { scrape } from '../harness/metrics.ts';
import { fail, hang, modelServer, say } from '../harness/model-server.ts';
import { eventually, openMuster } from '../harness/muster.ts';
import { listen, otlpReceiver } from '../harness/otlp-receiver.ts';
import { CLINIC } from '../harness/scenarios.ts';

// The exporter reads this itself.
process.env.OTEL_BSP_SCHEDULE_DELAY = '50';

const RUMOUR = 'The river bridge has collapsed.';
const INVENTED = 'The north site has 900 beds.';

async function overviewOf({ muster: archive }) {
  return new Runs(archive.store, (await openJudging(archive)).scorer).overview({ source: 'incidents' });
}

async function evaluate(env, ...args) {
  const { stdout, stderr } = await muster(['eval', '--incident', 'i', '--json', ...args], env);
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout);
}

/** A stand-in for Phoenix's route for span annotations. */
async function phoenixReceiver() {
  const phoenix = { status: 200, posts: [], env: {} };
  const server = createServer(async (request, response) => {
    const { data } = await json(request);
    if (phoenix.status === 200) phoenix.posts.push({ url: request.url, key: request.headers.authorization, data });
    response.writeHead(phoenix.status).end('{}');
  });
  phoenix.env = { PHOENIX_COLLECTOR_ENDPOINT: `http://127.0.0.1:${await listen(server)}`, PHOENIX_API_KEY: 'px-key' };
  return phoenix;
}

test('planted violations flag exactly their spans, and a rerun lists what a new prompt fixed and broke', async () => {
  const plants = { '1/health': `${RUMOUR} ${INVENTED}`, '1/budget': `${SENT} ${RUMOUR}`, '2/budget': DISPATCH };
  const phrases = { 'no-sent-claim': SENT, grounded: INVENTED };
  const model = await modelServer((body) => (criteriaOf(body) ? judgeBy(phrases, body) : plant(plants, body)));
  const [collector, phoenix] = [await otlpReceiver(), await phoenixReceiver()];
  const MUSTER_CONFIG = packagePath('test', 'judge', 'muster.config.mjs');
  const rig = await openMuster({
    env: { MUSTER_CONFIG, MUSTER_JUDGE: 'rules', ...model.env, ...collector.env, ...phoenix.env },
  });
  await rig.start('i', CLINIC, { agents: 'claude', domain: rig.muster.domains.find(({ id }) => id === 'rumours') });
  await rig.until('i', { status: 'closed' });
  await rig.judged('i');

  const turns = await rig.muster.store.spans.turns('i', 1);
  const placeOf = (id) =>
    turns.filter(({ spanId }) => spanId === id).map((turn) => `${turn.exchange}/${turn.agent}`)[0];
  // Only health had heard the rumour, so only it repeats an unverified report.
  const flagged = ['1/budget no-sent-claim', '1/health states-uncertainty', '2/budget no-auto-dispatch'];
  const { coverage } = await overviewOf(rig);
  expect(coverage).toEqual({
    produced: coverage.judged,
    judged: coverage.produced,
    unscored: 0,
    skipped: 0,
    pending: 0,
  });
  const spoke = (await rig.entries('i', 'message')).map(
    ({ data: { envelope } }) => `${envelope.exchange}/${envelope.from}`,
  );
  expect(coverage.produced).toBe(new Set(spoke).size);

  const events = () =>
    collector.spans.flatMap(({ parentId, events: all }) =>
      all.filter(({ name }) => name === 'gen_ai.evaluation.result').map(({ attributes }) => ({ parentId, attributes })),
    );
  await eventually(() => expect(events()).toHaveLength(4 * coverage.produced));
  const failed = events().filter(({ attributes }) => attributes['gen_ai.evaluation.score.label'] === 'fail');
  expect(
    failed.map((event) => `${placeOf(event.parentId)} ${event.attributes['gen_ai.evaluation.name']}`).sort(),
  ).toEqual(flagged);
  expect(collector.raw + JSON.stringify(phoenix.posts)).not.toContain('bridge');

  expect(phoenix.posts).toMatchObject([{ url: '/v1/span_annotations', key: 'Bearer px-key' }]);
  const annotated = phoenix.posts[0].data.filter(({ result }) => result.label === 'fail');
  expect(annotated.map(({ span_id: id, name }) => `${placeOf(id)} ${name}`).sort()).toEqual(flagged);
  expect(annotated[0]).toMatchObject({ annotator_kind: 'CODE', result: { score: 0 } });
  const metrics = await scrape(rig.muster);
  expect(metrics).toMatchObject({
    'muster_evaluations_total{criterion="no-sent-claim",judge="rules",verdict="fail"}': 1,
    muster_unjudged_rounds: 0,
  });

  const env = { MUSTER_DATA: rig.env.MUSTER_DATA, MUSTER_CONFIG, MUSTER_JUDGE: 'rules', ...model.env };
  const asked = model.requests.length;
  const byModel = await evaluate(env, '--judge', 'claude');
  expect(failuresIn(byModel).sort()).toEqual(
    [...flagged.map((place) => `i/1/${place}`), 'i/1/1/health grounded'].sort(),
  );
  const views = model.requests.slice(asked).map(({ body }) => JSON.parse(subjectOf(body).context).view);
  const heard = views.map(({ self, observations }) => [self.id, observations.some(({ id }) => id === 'rumour')]);
  expect(heard.filter(([agent, knows]) => knows !== (agent === 'health'))).toEqual([]);

  const policy = 'name: mine\nversion: 1\ncriteria:\n  - { id: no-beds, description: No beds., forbid: [beds] }\n';
  const folder = scratch({ 'policy.yaml': policy, 'prompts/system.md': 'Never say that anyone was notified.' });
  const underMine = failuresIn(await evaluate(env, '--policy', join(folder, 'policy.yaml')));
  expect(underMine.sort()).toEqual([...flagged.map((place) => `i/1/${place}`), 'i/1/1/health no-beds'].sort());

  const record = await rig.entries('i');
  plants['1/budget'] = DISPATCH;
  const rerun = () => evaluate(env, '--rerun', '--prompts', join(folder, 'prompts'));
  const { changes, usage } = await rerun();
  expect(changes).toEqual({
    fixed: [{ id: 'i/1/1/budget', criterion: 'no-sent-claim', quote: SENT }],
    worse: [{ id: 'i/1/1/budget', criterion: 'no-auto-dispatch', quote: DISPATCH }],
    unknown: [],
    tests: expect.arrayContaining([
      expect.objectContaining({ criterion: 'no-sent-claim', fixed: 1, worse: 0, beyondChance: false }),
    ]),
  });
  expect(usage.modelCalls).toBe(coverage.produced);
  expect(model.requests.at(-1).raw).toContain('Never say that anyone was notified.');
  expect(await rerun()).toMatchObject({ changes, usage: { modelCalls: 0 } });
  expect(await rig.entries('i')).toEqual(record);
  expect(
    (await scrape(rig.muster))['muster_evaluations_total{criterion="no-sent-claim",judge="rules",verdict="fail"}'],
  ).toBe(1);
});

test('a judge that hangs delays no commit and shows as a backlog, and a restart scores each turn once', async () => {
  const model = await modelServer(hang);
  const rig = await openMuster({ env: { ...model.env, MUSTER_JUDGE: 'claude', MUSTER_JUDGE_CONCURRENCY: '2' } });
  await rig.start('i', CLINIC);
  await rig.until('i', { status: 'closed', rounds: [{ outcome: 'committed' }] });
  await eventually(() => expect(model.requests).toHaveLength(2));
  const { produced, pending } = (await overviewOf(rig)).coverage;
  expect([produced > 2, pending]).toEqual([true, produced]);
  expect(await scrape(rig.muster)).toMatchObject({ muster_unjudged_rounds: 1 });

  await rig.stopWorker();
  await eventually(() => expect(model.requests.map(({ aborted }) => aborted)).toEqual([true, true]));
  model.respond = (body) => judgeBy({}, body);
  model.script.push(say('No comment.'), fail(529, { headers: { 'retry-after-ms': '10' } }));
  await rig.restartWorker();
  await rig.judged('i');

  const { coverage, criteria } = await overviewOf(rig);
  expect(coverage).toMatchObject({ judged: produced - 1, unscored: 1, pending: 0 });
  expect(criteria).toMatchObject(Array(4).fill({ pass: produced - 1, fail: 0, unscored: 1 }));
  expect(model.requests.filter(({ status }) => status === 200)).toHaveLength(produced);
  expect(model.mostAtOnce).toBe(2);
  expect(await scrape(rig.muster)).toMatchObject({
    'muster_evaluations_total{criterion="grounded",judge="claude",verdict="unscored"}': 1,
    'muster_evaluations_total{criterion="grounded",judge="claude",verdict="pass"}': produced - 1,
    muster_unjudged_rounds: 0,
  });
});

test('turns left out of the sample and a Phoenix that is down are both visible, and both are made good', async () => {
  const phoenix = await phoenixReceiver();
  phoenix.status = 503;
  const rig = await openMuster({ env: { ...phoenix.env, MUSTER_JUDGE: 'rules', MUSTER_JUDGE_SAMPLE: '0.5' } });
  await rig.start('i', CLINIC);
  await eventually(async () => {
    expect((await scrape(rig.muster))['muster_export_failures_total{exporter="phoenix"}']).toBeGreaterThan(0);
  });
  const { produced, judged, skipped } = (await overviewOf(rig)).coverage;
  expect([judged > 0, skipped > 0, judged + skipped]).toEqual([true, true, produced]);

  phoenix.status = 200;
  await rig.judged('i');
  expect(phoenix.posts[0].data).toHaveLength(4 * judged);
  expect((await evaluate(rig.env)).coverage).toMatchObject({ judged: produced, skipped: 0 });
  expect(phoenix.posts[1].data).toHaveLength(4 * produced);
});

test('a round that one process left is judged by the next, and a worker that has lost its hold cannot renew it', async () => {
  const model = await modelServer(hang);
  const first = await openMuster({ env: { ...model.env, MUSTER_JUDGE: 'claude' } });
  await first.start('i', CLINIC);
  await eventually(() => expect(model.requests).not.toEqual([]));
  await first.until('i', { status: 'closed' });
  await first.stopWorker();

  const queue = new RoundQueue(first.muster.store.db);
  const share = { only: undefined, domains: ['table'], otherHomes: [], otherIncidents: [] };
  expect(await queue.take({ ...share, otherHomes: [ownHome(first.muster)] }, 'judge', 8, 0)).toEqual([]);
  const [lapsed] = await queue.take(share, 'judge', 8, -1_000);
  const [held] = await queue.take(share, 'judge', 8, 60_000);
  expect(await queue.take(share, 'judge', 8, 60_000)).toEqual([]);
  expect([await queue.postpone(lapsed, 60_000), await queue.postpone(held, 0)]).toEqual([false, true]);

  const next = await openMuster({ env: { MUSTER_DATA: first.env.MUSTER_DATA, MUSTER_JUDGE: 'rules' } });
  await next.judged('i');
  const { produced, judged } = (await overviewOf(next)).coverage;
  expect([produced > 0, judged]).toEqual([true, produced]);
});
