import { describe, expect, it, vi } from 'vitest';
import { readSettings } from '../../features/index.ts';
import { anthropic } from '../../models/anthropic/provider.ts';
import { connectModel } from '../../models/call.ts';
import { fail, hang, hangUp, modelServer, refuse, say } from '../harness/model-server.ts';

const HELLO = { model: 'claude-haiku-5-5', maxTokens: 100, messages: [{ role: 'user', content: 'Hello' }] };

async function connected(respond, env = {}) {
  const server = await modelServer(respond);
  const model = connectModel(readSettings({ ...server.env, ...env }).model);
  const call = (request = {}, signal = new AbortController().signal) => model({ ...HELLO, ...request }, { signal });
  return { server, call };
}

describe('one model call', () => {
  it.each([
    ['400', fail(400), { errorClass: 'bad-request' }],
    ['401', fail(401), { errorClass: 'bad-key', fatal: true }],
    ['402', fail(402), { errorClass: 'spend-cap', fatal: true }],
    [
      'an empty balance',
      fail(400, { message: 'Your credit balance is too low.' }),
      { errorClass: 'spend-cap', fatal: true },
    ],
    ['a capped 429', fail(429, { code: 'enforced_spend_limit_reached' }), { errorClass: 'spend-cap', fatal: true }],
    [
      '429',
      fail(429, { headers: { 'retry-after': '7' } }),
      { errorClass: 'rate-limit', retryable: true, retryAfterMs: 7000 },
    ],
    ['408', fail(408), { errorClass: 'unavailable', retryable: true }],
    ['529', fail(529), { errorClass: 'unavailable', retryable: true }],
    ['a stranger', { status: 200, body: { hello: 1 } }, { errorClass: 'unavailable', retryable: true }],
    ['a dropped line', hangUp(), { errorClass: 'connection', retryable: true }],
    ['a refusal', refuse(), { errorClass: 'refusal' }],
    ['max_tokens', say('{', 'max_tokens'), { errorClass: 'cut-off' }],
    ['pause_turn', say('{}', 'pause_turn'), { errorClass: 'cut-off' }],
    ['a full window', say('{}', 'model_context_window_exceeded'), { errorClass: 'cut-off' }],
    ['a broken schema', say('{}', 'schema_enforcement_failed'), { errorClass: 'invalid-output' }],
  ])('sends one request, and classes %s', async (_name, reply, expected) => {
    const { server, call } = await connected(reply);
    expect((await call()).failure).toEqual({ ...expected, detail: expect.any(String) });
    expect(server.requests).toHaveLength(1);
  });

  it('sends nothing without a key, and never repeats a key', async () => {
    const keyless = await connected(say('Hi'), { ANTHROPIC_API_KEY: '' });
    expect(await keyless.call()).toMatchObject({ sent: false, failure: { errorClass: 'bad-key', fatal: true } });
    expect(keyless.server.requests).toEqual([]);

    const { server, call } = await connected(() => fail(403, { message: `No ${server.env.ANTHROPIC_API_KEY}` }));
    expect((await call()).failure.detail).toContain('No [key]');
  });

  it('counts cache reads and writes as input', async () => {
    const { call } = await connected(say('Hi'));
    const system = 'abc'.repeat(2000);
    expect((await call({ system })).tokens).toEqual({ input: 2002, output: 1, cacheRead: 0, cacheWrite: 2000 });
    expect((await call({ system })).tokens).toEqual({ input: 2002, output: 1, cacheRead: 2000, cacheWrite: 0 });
  });

  it('keeps to the limit on calls at once, and an abort frees a slot or leaves the queue', async () => {
    const { server, call } = await connected(hang, { MUSTER_MODEL_CONCURRENCY: '2' });
    const stops = Array.from({ length: 4 }, () => new AbortController());
    const calls = stops.map(({ signal }) => call({}, signal));
    await vi.waitFor(() => expect(server.requests).toHaveLength(2), 60_000);
    stops[2].abort();
    expect(await calls[2]).toMatchObject({ sent: false, failure: { errorClass: 'aborted' } });
    expect(server.requests).toHaveLength(2);

    server.respond = say('Hi');
    stops[0].abort();
    expect(await calls[0]).toMatchObject({ sent: true, failure: { errorClass: 'aborted' } });
    expect(await calls[3]).toMatchObject({ text: 'Hi', failure: null });
    stops[1].abort();
    await vi.waitFor(() => expect(server.requests.map(({ aborted }) => aborted)).toEqual([true, true, false]), 60_000);
  });
});

describe('the stand-in for the API', () => {
  const format = (schema) => ({ output_config: { format: { type: 'json_schema', schema } } });
  const used = { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'b', input: {} }] };
  it.each([
    ['temperature', { temperature: 0 }],
    ['a forced tool', { tool_choice: { type: 'any' } }],
    ['an unknown model', { model: 'claude' }],
    ['a prefill', { messages: [...HELLO.messages, { role: 'assistant', content: '{' }] }],
    ['empty text', { messages: [{ role: 'user', content: ' ' }] }],
    ['a tool call with no result', { messages: [...HELLO.messages, used, ...HELLO.messages] }],
    ['an open object', format({ type: 'object', properties: {} })],
    ['a numeric bound', format({ type: 'array', items: { type: 'integer', minimum: 0 } })],
  ])('refuses %s', async (_name, request) => {
    const { env } = await modelServer(say('Hi'));
    const provider = anthropic(env.ANTHROPIC_API_KEY, env.ANTHROPIC_BASE_URL);
    const send = (more) => provider.send({ ...provider.encode(HELLO), ...more }, new AbortController().signal);
    expect((await send({})).failure).toBeNull();
    expect((await send(request)).failure).toMatchObject({ errorClass: 'bad-request' });
  });
});
