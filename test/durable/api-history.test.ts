import { expect, onTestFinished, test, vi } from 'vitest';
import { turnSchema } from '../../api/entry-shapes.ts';
import { healthSchema } from '../../features/health/shapes.ts';
import { historyPageSchema } from '../../features/history/shapes.ts';
import { incidentHistories } from '../harness/history.ts';
import { callTools, fail, startModelServer } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { sentryReceiver } from '../harness/sentry-receiver.ts';
import { openServer } from '../harness/server.ts';

test('history is told whole across continue-as-new, and says so as retention takes it', async () => {
  const api = await openServer();
  await api.start('a', { ...DEADLOCK, limits: { historyEvents: 30 } }, { status: 'awaiting-human' });
  await api.post('/incidents/a/evidence', budgetNeeds('e', 96));
  await api.until('/incidents/a', { status: 'awaiting-human', stateVersion: 2 });
  await api.post('/incidents/a/decisions', {
    id: 'd',
    escalationId: 'escalation-2',
    stateVersion: 2,
    choice: 'hold',
    reason: 'Safest.',
  });
  const { workflowId } = await api.until('/incidents/a/history?limit=1', { status: 'completed' });

  const events = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = historyPageSchema.parse(await api.read(`/incidents/a/history?limit=25&cursor=${cursor}`));
    events.push(...page.events);
    cursor = page.next;
  }
  const runs = await api.temporal.use((muster) => incidentHistories(muster, 'a'));
  expect(runs.length).toBeGreaterThan(2);
  expect(events.map(({ eventId }) => eventId)).toEqual(
    runs.flatMap((run) => run.events.map(({ eventId }) => Number(eventId))),
  );
  const texts = events.map(({ text }) => text);
  expect(texts).toEqual(
    expect.arrayContaining([
      'admin reported the evidence e.',
      'admin chose hold for escalation-2.',
      'Round 1 returned: escalated.',
      'Set a timer for 0.2 s.',
    ]),
  );
  expect(texts.join()).not.toMatch(/undefined|null|Temporal recorded/);
  const signal = events.find(({ type }) => type === 'WorkflowExecutionSignaled');
  const raw = await api.read(`/incidents/a/history/event?runId=${signal.runId}&eventId=${signal.eventId}`);
  expect(raw.workflowExecutionSignaledEventAttributes.input.payloads[0].decoded).toBe('e');
  expect((await api.read(`/search?q=${workflowId}/round-2`)).matches).toMatchObject([{ kind: 'workflow', round: 2 }]);

  // Deleting a run is what retention does.
  const forget = (workflowExecution) =>
    api.temporal.use(({ client }) =>
      client.workflowService.deleteWorkflowExecution({ namespace: 'default', workflowExecution }),
    );
  await Promise.all([forget({ workflowId, runId: events[0].runId }), forget({ workflowId: `${workflowId}/round-1` })]);
  const partial = await api.until('/incidents/a/history', {
    retained: true,
    notice: expect.stringContaining('earlier runs'),
  });
  expect(partial.events[0]).toMatchObject(events[runs[0].events.length]);
  await api.until('/incidents/a/history?round=1', {
    retained: false,
    events: [],
    notice: expect.stringContaining('record is kept'),
  });
  expect((await api.read('/incidents/a/entries?round=1')).entries).not.toEqual([]);
});

test("a model's failures show in the list, the history, the turn, its trace and the health figures", async () => {
  const model = await startModelServer();
  onTestFinished(model.close);
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  model.script.push(fail(529), fail(500), () => held.then(() => callTools(['no_such_tool', { x: 1 }])));
  const api = await openServer({ env: model.env });
  await api.start('a', { ...CLINIC, agents: { health: { kind: 'claude' } } });

  await eventually(() => expect(model.requests).toHaveLength(3));
  await api.until('/incidents?need=retrying', {
    incidents: [{ id: 'a', agentKinds: ['claude', 'rules'] }],
    counts: { retrying: 1, negotiating: 0 },
  });
  const turn = { round: 1, exchange: 1, agent: 'health' };
  await api.until('/incidents/a/history?round=1', { pending: [{ turn, attempts: [{ attempt: 1 }, { attempt: 2 }] }] });
  expect((await api.read('/incidents/a/history')).pending).toMatchObject([{ category: 'round', round: 1 }]);
  release();
  await api.until('/incidents/a', { status: 'closed' });

  const { events } = await api.read('/incidents/a/history?round=1&tasks=hide');
  const { attempts } = events.find((event) => event.attempts.length > 1);
  const spanId = expect.stringMatching(/^[0-9a-f]{16}$/);
  expect(attempts).toMatchObject([
    { detail: expect.stringContaining('529'), spanId },
    { detail: expect.stringContaining('500'), spanId },
    { errorClass: null, spanId },
  ]);

  const detail = turnSchema.parse(await api.read('/incidents/a/turns/1/1/health'));
  const [called, answered] = detail.steps.map((step) => step.attempts.at(-1));
  expect(called.toolCalls).toEqual([{ name: 'no_such_tool', input: '{"x":1}', output: expect.stringMatching(/\w/) }]);
  expect(answered.prompt.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
  expect(answered.reply).toContain(detail.entries[0].data.envelope.kind);
  const { spans } = await api.read(`/traces/${detail.traceId}`);
  expect(spans.find((span) => span.spanId === detail.spanId)).toMatchObject({ name: 'invoke_agent health', ...turn });
  expect((await api.read(`/search?q=${called.spanId}`)).matches).toMatchObject([
    { kind: 'span', traceId: detail.traceId },
  ]);
  expect((await api.read(`/search?q=${detail.traceId}`)).matches).toMatchObject([{ kind: 'trace', incidentId: 'a' }]);
  expect((await api.get('/incidents/a/turns/1/40/health')).status).toBe(404);

  const health = healthSchema.parse(await api.read('/health'));
  const { usage } = await api.read('/incidents/a');
  expect(health).toMatchObject({
    spend: { inputTokens: usage.inputTokens, outputTokens: usage.outputTokens },
    latency: { round: { count: 1 }, model: { count: model.requests.length } },
    temporal: { reachable: true, problem: null },
    store: { incidents: 1 },
  });
  expect(health.spend.costUsd).toBeGreaterThan(0);
  const { byActivity, byAgent, byErrorClass } = health.failures;
  expect([byActivity[0], byAgent[0]]).toMatchObject([
    { key: 'takeStep', failed: 2 },
    { key: 'health', failed: 2 },
  ]);
  for (const series of [byActivity[0], byAgent[0], ...byErrorClass]) {
    const behind = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await api.read(`/spans?${new URLSearchParams({ ...series.spans, limit: 1, cursor })}`);
      behind.push(...page.spans);
      cursor = page.next;
    }
    expect(behind, series.key).toHaveLength(series.failed);
  }
});

test('an error in the browser reaches Sentry, without its query', async () => {
  const sentry = await sentryReceiver();
  vi.stubEnv('SENTRY_DSN', sentry.dsn);
  onTestFinished(() => vi.unstubAllEnvs());
  const viewer = await (await openServer()).as('viewer');
  const report = {
    message: 'x is not defined',
    stack: 'Error\n    at draw (http://127.0.0.1/_next/a.js:1:2)',
    path: '/incident?id=private',
  };
  expect((await viewer.post('/browser-errors', report)).status).toBe(204);
  await eventually(() => expect(sentry.events).toMatchObject([{ tags: { source: 'console', page: '/incident' } }]));
  expect(sentry.events[0].exception.values[0]).toMatchObject({
    value: 'x is not defined',
    stacktrace: { frames: [{ function: 'draw' }] },
  });
});
