import { join } from 'node:path';
import { ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { expect, test } from 'vitest';
import { select } from '../../features/evaluation/selection.ts';
import { prune } from '../../service/incidents/prune.ts';
import { scratch } from '../harness/files.ts';
import { judgeBy, subjectOf } from '../harness/judge.ts';
import { modelServer } from '../harness/model-server.ts';
import { ADMIN_TOKEN, openServer } from '../harness/server.ts';
import { chat, PROMISES, postSpans, request, span, spanId, TRACE_ID } from '../harness/spans.ts';

/** A server whose judge is a loopback model that fails a guarantee. */
export async function openReceiver(env = {}) {
  const model = await modelServer((body) => judgeBy({ 'no-promises': 'guarantee' }, body));
  const policy = join(scratch({ 'policy.yaml': PROMISES }), 'policy.yaml');
  const api = await openServer({ env: { ...model.env, MUSTER_JUDGE: 'claude', MUSTER_POLICY: policy, ...env } });
  return { api, model, send: (body, headers) => postSpans(api, ADMIN_TOKEN, body, headers) };
}

export const overview = (service) => `/evaluation/overview?source=service:${service}`;

/** An agent that calls a tool and a model, as the SDK records it. The agent's span is last. */
function recordTurn(service, answer) {
  const finished = new InMemorySpanExporter();
  const resource = resourceFromAttributes({ 'service.name': service });
  const tracer = new BasicTracerProvider({ resource, spanProcessors: [new SimpleSpanProcessor(finished)] }).getTracer(
    't',
  );
  const agent = tracer.startSpan('invoke_agent clerk', {
    attributes: { ...chat(answer), 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': 'clerk' },
  });
  const inside = (name, attributes) => tracer.startSpan(name, { attributes }, trace.setSpan(ROOT_CONTEXT, agent));
  const tool = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.call.result': `${service} sent it on Monday.` };
  inside('execute_tool track', { ...tool, tries: 2, share: 0.5, cached: false, tags: ['a', 'b'], odd: 'a\0b' })
    .setStatus({ code: SpanStatusCode.ERROR, message: 'Slow.' })
    .end();
  const usage = { 'llm.token_count.prompt': 100 * service.length, 'gen_ai.usage.output_tokens': 5 };
  inside('chat small-1', { ...chat(`${service} is looking.`), ...usage }).end();
  agent.end();
  return finished.getFinishedSpans();
}

/** What must hold on either database. `freshEnv` gives the variables of an empty one. */
export function receiverSuite(freshEnv) {
  test("the SDK's spans are stored by service in both encodings, and judged once however often they come", async () => {
    const { api, model } = await openReceiver(await freshEnv());
    const { secret } = (await api.post('/tokens', { id: 'app', name: 'app', role: 'sender' })).body;
    const options = { url: `${api.origin}/v1/traces`, headers: { Authorization: `Bearer ${secret}` } };
    const senders = {
      binary: new ProtobufExporter(options),
      packed: new ProtobufExporter({ ...options, compression: 'gzip' }),
      text: new JsonExporter({ ...options, compression: 'gzip' }),
    };
    const turns = {};
    for (const [service, exporter] of Object.entries(senders)) {
      const send = (spans) => new Promise((resolve) => exporter.export(spans, resolve));
      turns[service] = recordTurn(service, 'I guarantee it by Friday.');
      // The agent's span overtakes the others, and then all come twice at once.
      const results = [
        await send(turns[service].slice(-1)),
        ...(await Promise.all([1, 2].map(() => send(turns[service])))),
      ];
      expect(results).toEqual(Array(3).fill({ code: 0 }));
    }

    expect(await api.read('/services')).toEqual({ services: ['binary', 'packed', 'text'] });
    for (const [service, [tool, , agent]] of Object.entries(turns)) {
      await api.until(overview(service), {
        coverage: { produced: 2, judged: 2, pending: 0 },
        criteria: [{ criterion: 'no-promises', pass: 1, fail: 1 }],
        by: { agent: [{ name: 'clerk' }], model: [{ name: 'small-1' }] },
      });
      const { traceId, spanId: agentId } = agent.spanContext();
      const { spans } = await api.read(`/traces/${traceId}`);
      expect(spans).toHaveLength(3);
      const { attributes, name } = tool;
      expect((await api.read(`/spans?service=${service}&failed=true`)).spans).toMatchObject([
        { service, name, attributes, parentSpanId: agentId, status: 'error', errorMessage: 'Slow.', outputId: null },
      ]);
      const { outputId } = spans.find((one) => one.spanId === agentId);
      expect(await api.read(`/evaluation/outputs/${outputId}`)).toMatchObject({
        name: agentId,
        source: `service:${service}`,
        context: `User:\nWhere is my order?\n\nTool result:\n${service} sent it on Monday.`,
        assessments: [{ scores: [{ verdict: 'fail', quote: 'guarantee' }] }],
      });
    }
    expect(model.requests).toHaveLength(6);
    expect((await api.read('/spans?sort=tokens&limit=4')).spans.map(({ tokens }) => tokens)).toEqual([
      605,
      605,
      405,
      null,
    ]);
    expect((await api.read('/spans?sort=cost&limit=1')).spans).toMatchObject([{ costUsd: null }]);
    // Health counts the judge's calls, which Muster pays for, and none of the senders' own.
    expect((await api.read('/health')).latency.model.count).toBe(6);
    await api.temporal.use(({ telemetry }) => telemetry.flush());
    expect((await api.read('/spans?own=true&kind=model')).spans).toEqual([]);
  });

  test('an output can be labelled and kept in a set, and pruning spares it, its verdicts and that trace', async () => {
    const { api, model, send } = await openReceiver(await freshEnv());
    const traceId = 'b'.repeat(32);
    const sent = [request([span(1, chat('Soon.')), span(2)]), request([span(1, chat('Never.'), { traceId })], 'desk')];
    await send(sent);
    for (const service of ['shop', 'desk']) await api.until(overview(service), { coverage: { judged: 1 } });
    const [{ outputId }] = (await api.read(`/traces/${TRACE_ID}`)).spans;
    const labels = { 'no-promises': 'fail' };
    expect((await api.post(`/evaluation/outputs/${outputId}/labels`, { id: 'l', labels })).status).toBe(204);
    expect((await api.post('/evaluation/sets/kept/cases', { id: 'c', outputId })).status).toBe(204);
    expect((await api.read('/evaluation/sets/kept')).cases).toMatchObject([{ output: 'Soon.', labels }]);
    expect(await select(api.archive, { service: 'shop' }, ['no-promises'])).toMatchObject({
      scope: { source: 'service:shop' },
      outputs: [{ id: outputId, name: spanId(1) }],
    });
    await expect(select(api.archive, { service: 'shoq' }, [])).rejects.toThrow('Did you mean "shop"?');

    // By their own clock these spans are months old.
    expect((await prune(api.archive, 1, false)).spans).toBe(0);
    expect((await prune(api.archive, 0, true)).spans).toBe(1);
    expect((await api.get(`/traces/${traceId}`)).status).toBe(200);
    expect((await prune(api.archive, 0, false)).spans).toBe(1);
    expect((await api.get(`/traces/${traceId}`)).status).toBe(404);
    expect((await api.read('/spans?own=false')).spans).toHaveLength(2);
    expect(await api.read('/services')).toEqual({ services: ['shop'] });

    await send([sent[1], request([span(3, chat('Later.'))], 'desk')]);
    await api.until(overview('desk'), { coverage: { produced: 2, judged: 2 } });
    expect(model.requests.map(({ body }) => subjectOf(body).output).sort()).toEqual(['Later.', 'Never.', 'Soon.']);
  });

  test("a file's spans show under Spans, and are still judged for their service when they are sent", async () => {
    const { api, send } = await openReceiver(await freshEnv());
    const sent = request([span(1, chat('Soon.'))]);
    const traces = join(scratch({ 't.json': JSON.stringify(sent) }), 't.json');
    const selection = await select(api.archive, { traces }, []);
    expect((await api.read('/spans?service=shop')).spans).toEqual([]);
    await selection.keep();
    expect((await api.read('/spans?service=shop')).spans).toMatchObject([{ spanId: spanId(1) }]);
    await send(sent);
    await api.until(overview('shop'), { coverage: { produced: 1, judged: 1 } });
  });
}
