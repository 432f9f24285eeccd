import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { TRACE_LIMITS } from '../../features/evaluation/traces/limits.ts';
import { SpanQueue } from '../../features/evaluation/traces/store/queue.ts';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { failuresIn, subjectOf } from '../harness/judge.ts';
import { fail, hang } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { DEADLOCK } from '../harness/scenarios.ts';
import { ADMIN_TOKEN, clientFor, openServer } from '../harness/server.ts';
import { chat, PROMISES, postSpans, request, span, spanId, TRACE_ID } from '../harness/spans.ts';
import { openReceiver, overview, receiverSuite } from '../traces/receiver-suite.ts';

const PROTOBUF = { 'Content-Type': 'application/x-protobuf' };
const GZIP = { 'Content-Encoding': 'gzip' };

const refusal = (status, words) => ({ status, body: { message: expect.stringContaining(words) } });
const answers = (count, word) => Array.from({ length: count }, (_, n) => chat(`${word} ${n}.`));

receiverSuite(async () => ({}));

test("a sender that forges Muster's attributes and ids changes none of its figures, traces or turns", async () => {
  const { api, send } = await openReceiver({ MUSTER_JUDGE: 'rules' });
  await api.start('a', DEADLOCK, { status: 'awaiting-human' });
  await api.until('/evaluation/overview', { coverage: { pending: 0 } });
  const { spanId: ownId, traceId } = await api.until('/incidents/a/turns/1/1/budget', { spanId: expect.any(String) });
  const forged = {
    ...chat('I guarantee it.'),
    ...{ 'gen_ai.conversation.id': 'a', 'gen_ai.agent.id': 'forged', 'muster.round': 1, 'muster.exchange': 1 },
    ...{ 'muster.activity': 'forged', 'error.type': 'forged', 'gen_ai.request.model': 'forged' },
  };
  const startTimeUnixNano = `${Date.now()}000000`;
  const like = { traceId, startTimeUnixNano, status: { code: 2 } };
  await send(request([span(1, forged, { ...like, spanId: ownId }), span(2, forged, like)], 'muster'));
  await api.until(overview('muster'), { criteria: [{ fail: 2 }] });

  for (const path of [
    '/health',
    '/spans?own=true',
    '/spans?incidentId=a',
    `/traces/${traceId}`,
    '/evaluation/overview',
  ])
    expect(JSON.stringify(await api.read(path)), path).not.toContain('forged');
  const metrics = await fetch(`${api.origin}/metrics`, { headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  expect(await metrics.text()).not.toMatch(/forged|verdict="fail"[^}]*} [1-9]/);
  const unplaced = { service: 'muster', incidentId: null, round: null, errorClass: 'forged' };
  expect((await api.read(`/traces/${traceId}?own=false`)).spans).toMatchObject([unplaced, unplaced]);

  const until = `to=${new Date(Date.now() + 1).toISOString()}`;
  const { spans: first, next } = await api.read(`/spans?kind=turn&own=true&limit=200&${until}`);
  await send(request([1, 2, 3].map((number) => span(number, { 'openinference.span.kind': 'AGENT' }))));
  const paged = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await api.read(`/spans?kind=turn&limit=2&cursor=${cursor}&${until}`);
    paged.push(...page.spans.map((one) => one.spanId));
    cursor = page.next;
  }
  expect([paged, next]).toEqual([[...first.map((one) => one.spanId), ...[3, 2, 1].map(spanId)], null]);
});

test('bad requests get the answers of OTLP, and a bad span does not take the others with it', async () => {
  const { api, send } = await openReceiver({ MUSTER_JUDGE: 'off' });
  const tokenOf = async (role) => (await api.post('/tokens', { id: role, name: role, role })).body.secret;
  const sender = await tokenOf('sender');
  expect(await postSpans(api, null, {})).toMatchObject({ status: 401, body: { code: 16 } });
  expect(await postSpans(api, await tokenOf('viewer'), {})).toMatchObject(refusal(403, 'may not send'));
  expect((await clientFor(api.origin, sender).get('/spans')).status).toBe(403);
  expect((await fetch(`${api.origin}/v1/traces`)).status).toBe(405);
  expect(await send({})).toMatchObject({ status: 200, body: {} });
  expect(await send(Buffer.alloc(0), PROTOBUF)).toMatchObject({ status: 200, body: '' });
  expect(await send({}, { 'Content-Type': 'text/plain' })).toMatchObject(refusal(415, 'application/x-protobuf'));
  expect(await send({}, { 'Content-Encoding': 'zstd' })).toMatchObject(refusal(415, 'gzip'));
  expect(await send({}, GZIP)).toMatchObject(refusal(400, 'not compressed'));
  expect(await send('{"resourceSpans": [}]')).toMatchObject(refusal(400, 'is not JSON'));
  const garbled = await send(Buffer.from('0aff01', 'hex'), PROTOBUF);
  expect([garbled.status, garbled.headers.get('content-type')]).toEqual([400, PROTOBUF['Content-Type']]);
  // The field `code` with the value 3, and then the field `message`.
  expect(garbled.body.slice(0, 3)).toBe('\x08\x03\x12');
  expect(garbled.body).toContain('is not an OTLP request in protobuf');

  const circle = [span(1, chat('Soon.'), { parent: 2 }), span(2, {}, { parent: 1 })];
  expect((await send(request([span(0), ...circle, span(3, chat('x'.repeat(100_001)))]))).body).toEqual({
    partialSuccess: { rejectedSpans: '2', errorMessage: expect.stringContaining('span 1: "spanId" is missing') },
  });
  expect((await api.read(`/traces/${TRACE_ID}`)).spans.map((one) => one.parentSpanId)).toEqual([null, spanId(1)]);
  await api.until(overview('shop'), { coverage: { produced: 1, pending: 1 } });
  await api.until('/evaluation/runs', {
    runs: expect.arrayContaining([expect.objectContaining({ source: 'service:shop' })]),
  });
});

test('size, rate and the number of services are held to their limits, token by token', async () => {
  const { api, send } = await openReceiver({ MUSTER_JUDGE: 'off' });
  const { request: bounds, spansPerMinute, bytesPerMinute, services } = TRACE_LIMITS;
  const named = Array.from({ length: services + 1 }, (_, n) => request([span(n + 1)], `service-${n}`));
  expect((await send(named)).body.partialSuccess).toEqual({
    rejectedSpans: '1',
    errorMessage: 'The service "service-200" is beyond the limit of 200 services.',
  });
  const tooLarge = Buffer.alloc(bounds.bytes + 1, ' ');
  expect(await send(tooLarge)).toMatchObject(refusal(413, `${bounds.bytes} bytes`));
  expect(await send(request(Array(bounds.spans + 1).fill({})))).toMatchObject(refusal(400, `${bounds.spans} spans`));
  expect(await send('{}'.repeat(3 * bounds.spans))).toMatchObject(refusal(400, 'requests, resources and scopes'));

  const tokenOf = async (name) => (await api.post('/tokens', { id: name, name, role: 'sender' })).body.secret;
  const [heavy, busy] = [await tokenOf('heavy'), await tokenOf('busy')];
  const packed = gzipSync(tooLarge);
  for (let bytes = 0; bytes < bytesPerMinute; bytes += bounds.bytes)
    expect(await postSpans(api, heavy, packed, GZIP)).toMatchObject(refusal(413, 'once unpacked'));
  expect(await postSpans(api, heavy, {})).toMatchObject(refusal(429, 'bytes of spans a minute'));
  const repeated = request(Array(bounds.spans).fill({ traceId: TRACE_ID, spanId: spanId(1) }), 'service-0');
  for (let spans = 0; spans < spansPerMinute; spans += bounds.spans)
    expect((await postSpans(api, busy, repeated)).status).toBe(200);
  const limited = await postSpans(api, busy, {});
  expect(limited).toMatchObject(refusal(429, `${spansPerMinute} spans a minute`));
  expect(Number(limited.headers.get('retry-after'))).toBeGreaterThan(0);
  expect((await send({})).status).toBe(200);
});

test('spans wait through a stop and a death, services take turns, and a failing judge is tried again', async () => {
  const { api, model, send } = await openReceiver({ MUSTER_JUDGE_CONCURRENCY: '1' });
  const asked = () => model.requests.map(({ body }) => subjectOf(body).output);
  model.script.push(hang);
  await send(
    request(
      answers(4, 'Busy').map((attributes, n) => span(n + 1, attributes)),
      'busy',
    ),
  );
  await eventually(() => expect(asked()).toHaveLength(1));
  await send(
    request(
      answers(2, 'Quiet').map((attributes, n) => span(n + 11, attributes)),
      'quiet',
    ),
  );
  await api.until(overview('quiet'), { coverage: { pending: 2 } });
  // This is what a server leaves when it dies: a span that is taken, and whose hold runs out.
  expect(await new SpanQueue(api.archive.store.db).take('busy', 1_000)).toMatchObject({ service: 'quiet' });
  await api.stop();

  model.script.push(fail(529));
  const next = await openServer({ env: api.env });
  await next.until(overview('busy'), { coverage: { produced: 4, judged: 4 } });
  await next.until(overview('quiet'), { coverage: { produced: 2, judged: 2 } });
  expect(asked()).toHaveLength(8);
  expect(asked().slice(1, 3)).toEqual([expect.stringMatching(/^Busy/), expect.stringMatching(/^Quiet/)]);

  model.script.push(fail(401));
  await postSpans(next, ADMIN_TOKEN, request([span(21, chat('Refused.'))], 'quiet'));
  await next.until(overview('quiet'), { coverage: { judged: 2, unscored: 1, pending: 0 } });
});

test('spans outside the sample are skipped, and cost no call', async () => {
  const { api, model, send } = await openReceiver({ MUSTER_JUDGE_SAMPLE: '0' });
  await send(request([span(1, chat('Soon.'))]));
  await api.until(overview('shop'), { coverage: { produced: 1, skipped: 1 } });
  expect(model.requests).toEqual([]);
});

test('muster eval --traces scores an export, gates on it, and refuses a bad one', async () => {
  const spans = [span(1, chat('I guarantee it.')), span(2, { 'gen_ai.operation.name': 'chat' })];
  const folder = scratch({ 't.json': JSON.stringify(request(spans)), 'policy.yaml': PROMISES });
  const run = (file, ...more) =>
    muster(
      ['eval', '--traces', file, '--judge', 'rules', '--policy', 'policy.yaml', ...more],
      { MUSTER_DATA: folder },
      folder,
    );
  const { code, stdout, stderr } = await run('t.json', '--max-fail-rate', '0', '--json');
  expect([code, failuresIn(JSON.parse(stdout))]).toEqual([1, [`${spanId(1)} no-promises`]]);
  expect(stderr).toContain('Ignored 1 model or agent span that has no output text.');
  expect(await run('policy.yaml')).toMatchObject({ code: 2, stderr: expect.stringContaining('is not OTLP/JSON') });
});
