import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { healthSchema } from '../../features/health/shapes.ts';
import { readSettings } from '../../features/index.ts';
import { rebuildFollowers } from '../../service/incidents/rebuild.ts';
import { readMetrics } from '../../service/process/metrics.ts';
import { incidentWorkflowId } from '../../service/process/muster.ts';
import { roundWorkflowId } from '../../workflows/messages.ts';
import { HAMLET } from '../harness/hamlet.ts';
import { criteriaOf, judgeBy } from '../harness/judge.ts';
import { scrape } from '../harness/metrics.ts';
import { fail, hang, inTurn, modelServer } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { section } from '../harness/sensible-model.ts';
import { openServer } from '../harness/server.ts';

const all = (count) => ({ failed: count, total: count });

async function refusesThenRecovers(env) {
  const model = await modelServer(fail(401, { message: 'Words of the server.' }));
  const api = await openServer({ env: { ...model.env, ...env } });
  await api.start('a', CLINIC, { status: 'awaiting-human' }, { agents: 'claude' });
  const health = await api.until('/health', {
    modelProblems: [
      { purpose: 'turn', errorClass: 'bad-key', calls: 2, cause: expect.stringContaining('ANTHROPIC_API_KEY') },
    ],
    failures: {
      byModel: [all(2)],
      byAgent: [all(1), all(1)],
      byErrorClass: [{ key: 'bad-key', unit: 'model call', ...all(2) }],
    },
    objectives: [
      { id: 'time-to-plan', met: 0, missed: 1, burnRate: expect.closeTo(20) },
      { id: 'turns', met: 0, missed: 2, burnRate: expect.closeTo(100) },
    ],
  });
  expect(healthSchema.parse(health).failures.byActivity[0]).toMatchObject({ key: 'takeStep', ...all(2) });
  expect(JSON.stringify(health)).not.toContain('Words of the server');
  expect((await api.read(`/spans?${new URLSearchParams(health.modelProblems[0].spans)}`)).spans).toHaveLength(2);

  model.respond = undefined;
  await api.start('b', CLINIC, { status: 'closed' }, { agents: 'claude' });
  const turns = model.requests.length - 2;
  const objectives = [
    { met: 1, missed: 1 },
    { met: turns, missed: 2 },
  ];
  await api.until('/health', {
    modelProblems: [],
    objectives,
    failures: { byModel: expect.arrayContaining([expect.objectContaining({ failed: 2 })]) },
  });
  await eventually(async () => {
    const { latency } = await api.read('/health');
    expect(latency.turns.reduce((sum, { count }) => sum + count, 0)).toBe(turns + 2);
    const [{ agent, model: name, p95Ms, spans }] = latency.turns;
    const [slowest] = (await api.read(`/spans?${new URLSearchParams({ ...spans, sort: 'duration' })}`)).spans;
    expect(slowest).toMatchObject({ agent, durationMs: p95Ms, attributes: { 'gen_ai.request.model': name } });
  });
  await rebuildFollowers(api.archive);
  expect(await api.read('/health')).toMatchObject({ objectives });
  expect(await scrape(api.archive)).toMatchObject({
    'muster_objective_events_total{objective="turns",result="missed"}': 2,
    muster_model_calls_failing: 0,
  });
  await expectSorted(api);
}

/** Page by page, and with the same total as Health's. */
async function expectSorted(api) {
  const { spend } = await api.read('/health');
  const totals = { tokens: spend.inputTokens + spend.outputTokens, costUsd: spend.costUsd };
  for (const [sort, field] of Object.entries({ duration: 'durationMs', tokens: 'tokens', cost: 'costUsd' })) {
    const values = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await api.read(`/spans?${new URLSearchParams({ kind: 'model', sort, limit: 3, cursor })}`);
      values.push(...page.spans.map((span) => span[field] ?? 0));
      cursor = page.next;
    }
    expect(values).toEqual(values.toSorted((a, b) => b - a));
    expect(values[0]).toBeGreaterThan(0);
    if (field in totals) expect(values.reduce((a, b) => a + b)).toBeCloseTo(totals[field], 9);
  }
}

test('a model server that refuses every call fails all of them, with the cause, until one works', () =>
  refusesThenRecovers({}));

describe.skipIf(lacksPostgres)('on PostgreSQL', () => {
  const postgres = usePostgres();
  test('the same holds', async () => refusesThenRecovers({ MUSTER_DATABASE_URL: await postgres.emptyDatabase() }));
});

test("the judge's calls and an advisory's count like any other", async () => {
  const model = await modelServer((body) =>
    criteriaOf(body) || section(body, 'notice').length > 0 ? fail(401) : undefined,
  );
  const api = await openServer({ env: { ...model.env, MUSTER_JUDGE: 'claude' } });
  await api.start('a', { ...HAMLET, agents: { evacuation: { kind: 'claude' } } }, { status: 'closed' });
  await eventually(async () => {
    const { modelProblems, failures } = await api.read('/health');
    expect(modelProblems.map(({ purpose }) => purpose).sort()).toEqual(['advisory', 'judge']);
    const failed = model.requests.filter(({ status }) => status === 401).length;
    expect(failures.byErrorClass).toMatchObject([{ key: 'bad-key', failed, total: model.requests.length }]);
  });
});

test('tokens equal what the model server reported, with no spans, and are unpriced until they have a price', async () => {
  const model = await modelServer((body) => criteriaOf(body) && judgeBy({}, body), 'openai');
  const env = { ...model.env, MUSTER_MODEL: 'local-7b', MUSTER_JUDGE: 'openai', OTEL_SDK_DISABLED: 'true' };
  const api = await openServer({ env });
  await api.start('a', CLINIC, { status: 'closed' }, { agents: 'openai' });
  await api.until('/health', { storesSpans: false, judgeBacklog: { rounds: 0 } });
  // That answer may have counted the tokens just before the last verdict came.
  const { spend, failures, latency } = await api.read('/health');
  expect(failures.byModel.map(({ key }) => key).sort()).toEqual(['local-7b (judge)', 'local-7b (turn)']);
  const reported = model.requests.flatMap(({ usage }) => Object.values(usage ?? {})).reduce((a, b) => a + b);
  expect([spend.inputTokens + spend.outputTokens, spend.unpricedTokens]).toEqual([reported, reported]);
  expect(latency.model.count).toBe(model.requests.length);
  expect((await scrape(api.archive)).muster_unpriced_tokens).toBe(reported);

  writeFileSync(join(api.env.MUSTER_DATA, 'prices.yaml'), 'Local: { input: 1, output: 1 }');
  expect((await api.read('/health')).spend).toMatchObject({
    unpricedTokens: 0,
    costUsd: expect.closeTo(reported / 1e6, 9),
  });
});

test('a call that outlasts its turn is an error, and so are its step and its turn', async () => {
  const model = await modelServer(inTurn(hang));
  const api = await openServer({ env: { ...model.env, MUSTER_HEARTBEAT_MS: '1000' } });
  const limits = { turnTimeoutMs: 5_000 };
  await api.start('a', { ...DEADLOCK, agents: { health: { kind: 'claude' } }, limits });
  const heartbeats = new Set();
  await eventually(async () => {
    const round = await api.temporal.use(({ client }) =>
      client.workflow.getHandle(roundWorkflowId(incidentWorkflowId(api.archive, 'a'), 1)).describe(),
    );
    for (const { lastHeartbeatTime: at } of round.raw.pendingActivities)
      if (at) heartbeats.add(`${at.seconds}.${at.nanos}`);
    expect(model.requests[0].aborted).toBe(true);
  });
  // At the default interval there would be 50.
  expect(heartbeats.size).toBeGreaterThan(0);
  expect(heartbeats.size).toBeLessThan(10);
  expect(() => readSettings({ MUSTER_HEARTBEAT_MS: '3000' })).toThrow('MUSTER_HEARTBEAT_MS');

  await eventually(async () => {
    const { spans } = await api.read('/spans?agent=health&errorClass=timeout');
    expect(spans.map(({ name, status }) => `${name.split(' ')[0]} ${status}`).sort()).toEqual([
      'RunActivity:takeStep error',
      'chat error',
      'invoke_agent error',
    ]);
    expect(spans.find(({ name }) => name.endsWith('takeStep')).errorMessage).toContain('No reply came');
  });
  await api.until('/health', { failures: { byErrorClass: [{ key: 'timeout', unit: 'model call', failed: 1 }] } });
});

test("a person's turn is no stuck round until it is overdue, and no agent's failure or latency", async () => {
  const api = await openServer();
  const ana = await api.as('participant', 'ana');
  const people = { people: { health: 'ana' } };
  await api.start('slow', { ...CLINIC, limits: { personTimeoutMs: 3_600_000 } }, { seats: [{ turn: {} }] }, people);
  const agesAfter = async (ms) =>
    (await readMetrics(api.archive, Date.now() + ms))
      .filter(({ name }) => /stuck_round|without_plan/.test(name))
      .map(({ value }) => value > 0);
  await ana.until('/incidents/slow/seats/health', { turn: { ended: false } });
  expect([await agesAfter(3_000_000), await agesAfter(4_000_000)]).toEqual([
    [false, false],
    [true, true],
  ]);
  expect(await ana.read('/outage')).toEqual({ problem: null });

  await api.start('mute', { ...CLINIC, limits: { personTimeoutMs: 1_000 } }, { status: 'awaiting-human' }, people);
  await api.until('/spans?kind=round', { spans: [{}] });
  expect(await api.read('/health')).toMatchObject({
    objectives: [
      { met: 0, missed: 0 },
      { met: 2, missed: 0 },
    ],
    failures: { byErrorClass: [] },
    latency: { round: { count: 0 }, turns: [{ agent: 'budget' }] },
  });
});
