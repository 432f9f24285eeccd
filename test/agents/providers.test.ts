import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { readSettings } from '../../features/index.ts';
import { anthropic } from '../../models/anthropic/provider.ts';
import { connectModel } from '../../models/call.ts';
import { openAi } from '../../models/openai/provider.ts';
import { MODEL_KINDS } from '../../models/settings.ts';
import { promptOf, replyOf, toolCallsOf } from '../../models/transcript.ts';
import { usageOf } from '../../models/usage.ts';
import { callTools, fail, hang, hangUp, modelServer, refuse, say } from '../harness/model-server.ts';

const HELLO = { model: 'claude-haiku-5-5', messages: [{ role: 'user', content: 'Hello' }] };
const LOOK = { name: 'look', description: 'Looks.', input: z.object({ at: z.string() }) };
const ANSWER = z.object({ seen: z.string() });

async function connected(kind, respond, env = {}) {
  const server = await modelServer(respond, kind);
  const model = connectModel(readSettings({ ...server.env, ...env }).models[kind]);
  const call = (request = {}, signal = new AbortController().signal) => model({ ...HELLO, ...request }, { signal });
  return { server, call };
}

const SPEND_CAP = { errorClass: 'spend-cap', fatal: true };
const UNAVAILABLE = { errorClass: 'unavailable', retryable: true };
const OWN_FAULTS = {
  claude: [
    ['an empty balance', fail(400, { message: 'Your credit balance is too low.' }), SPEND_CAP],
    ['a capped 429', fail(429, { code: 'enforced_spend_limit_reached' }), SPEND_CAP],
    ['pause_turn', say('{}', 'pause_turn'), { errorClass: 'cut-off' }],
    ['a full window', say('{}', 'model_context_window_exceeded'), { errorClass: 'cut-off' }],
    ['a broken schema', say('{}', 'schema_enforcement_failed'), { errorClass: 'invalid-output', retryable: true }],
  ],
  openai: [
    ['an empty balance', fail(429, { code: 'insufficient_quota' }), SPEND_CAP],
    ['a filter', say('{}', 'content_filter'), { errorClass: 'refusal' }],
    ['an error with status 200', { status: 200, body: { error: { message: 'Busy' } } }, UNAVAILABLE],
    ['no choice', { status: 200, body: { choices: [] } }, UNAVAILABLE],
  ],
};

describe.each(MODEL_KINDS)('one call to a model of the kind %s', (kind) => {
  it.each([
    ['400', fail(400), { errorClass: 'bad-request' }],
    ['401', fail(401), { errorClass: 'bad-key', fatal: true }],
    ['402', fail(402), SPEND_CAP],
    ['404', fail(404), { errorClass: 'bad-request', fatal: true }],
    [
      '429',
      fail(429, { headers: { 'retry-after': '7' } }),
      { errorClass: 'rate-limit', retryable: true, retryAfterMs: 7000 },
    ],
    ['408', fail(408), UNAVAILABLE],
    ['529', fail(529), UNAVAILABLE],
    ['a stranger', { status: 200, body: { hello: 1 } }, UNAVAILABLE],
    ['a dropped line', hangUp(), { errorClass: 'connection', retryable: true }],
    ['a refusal', refuse(), { errorClass: 'refusal' }],
    ['a reply that is too long to finish', say('{', 'max_tokens'), { errorClass: 'cut-off' }],
    ['a reply that is too long to keep', say('x'.repeat(300_000)), { errorClass: 'oversized' }],
    ...OWN_FAULTS[kind],
  ])('sends one request, and classes %s', async (_name, reply, expected) => {
    const { server, call } = await connected(kind, reply);
    expect((await call()).failure).toEqual({ ...expected, detail: expect.any(String) });
    expect(server.requests).toHaveLength(1);
  });

  it('sends nothing unless it is configured, and never repeats a key', async () => {
    const unset = await connected(kind, say('Hi'), { ANTHROPIC_API_KEY: '', OPENAI_API_KEY: '', OPENAI_BASE_URL: '' });
    expect(await unset.call()).toMatchObject({ sent: false, failure: { errorClass: 'bad-key', fatal: true } });
    expect(unset.server.requests).toEqual([]);

    const { server, call } = await connected(kind, () => fail(403, { message: `No ${server.key}` }));
    expect((await call()).failure.detail).toContain('No [key]');
  });

  it("counts the cache's tokens as input", async () => {
    const { call } = await connected(kind, say('Hi'));
    const system = 'abc'.repeat(2000);
    const cacheWrite = kind === 'claude' ? 2000 : 0;
    expect((await call({ system })).tokens).toEqual({ input: 2002, output: 1, cacheRead: 0, cacheWrite });
    expect((await call({ system })).tokens).toEqual({ input: 2002, output: 1, cacheRead: 2000, cacheWrite: 0 });
  });

  it('takes missing usage as unknown, and gives budgets an estimate', async () => {
    const { server, call } = await connected(kind, say('Hi'));
    server.reportsUsage = false;
    const made = await call({ system: 'abc'.repeat(2000) });
    expect(made).toMatchObject({ text: 'Hi', failure: null, tokens: null });
    expect(usageOf(made)).toMatchObject({ modelCalls: 1, callsWithoutUsage: 1 });
    expect(usageOf(made).estimatedTokens).toBeGreaterThan(2000);
  });

  it('sends the output size and the effort that are set, and no effort otherwise', async () => {
    const plain = await connected(kind, say('Hi'));
    const set = await connected(kind, say('Hi'), { MUSTER_MODEL_MAX_TOKENS: '50000', MUSTER_MODEL_EFFORT: 'low' });
    expect([(await plain.call()).text, (await set.call()).text]).toEqual(['Hi', 'Hi']);
    expect(plain.server.requests[0].raw).not.toContain('effort');
    expect(set.server.requests[0].raw).toMatch(/"max_tokens":50000,.*effort":"low"/);
  });

  it('carries a call of a tool there and its result back, and a person can read both', async () => {
    const { server, call } = await connected(kind, say({ seen: 'smoke' }));
    server.script.push(callTools(['look', { at: 'ridge' }]));
    const request = { system: 'Watch.', tools: [LOOK], answer: ANSWER };
    const first = await call(request);
    expect(first.parts).toMatchObject([{ type: 'tool-call', name: 'look', input: { at: 'ridge' } }]);

    const result = { role: 'user', content: [{ type: 'tool-result', id: first.parts[0].id, text: 'Smoke.' }] };
    const messages = [...HELLO.messages, { role: 'assistant', content: first.parts }, result];
    const second = await call({ ...request, messages, noToolCalls: true });
    expect(server.requests[1].body).toMatchObject({ tool_choice: { type: 'none' }, output_config: { format: {} } });
    expect(toolCallsOf(first.reply, second.prompt)).toEqual([
      { name: 'look', input: '{"at":"ridge"}', output: 'Smoke.' },
    ]);
    expect(promptOf(second.prompt).map(({ text }) => text)).toEqual([
      'Watch.',
      'Hello',
      'Calls look with {"at":"ridge"}',
      'Smoke.',
    ]);
    expect(replyOf(second.reply)).toBe('{"seen":"smoke"}');
  });

  it('keeps to the limit on calls at once, and an abort frees a slot or leaves the queue', async () => {
    const { server, call } = await connected(kind, hang, { MUSTER_MODEL_CONCURRENCY: '2' });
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
    await vi.waitFor(() => expect(server.requests.filter(({ aborted }) => aborted)).toHaveLength(2), 60_000);
    expect(server.requests[2].aborted).toBe(false);
  });
});

describe('an OpenAI-compatible server', () => {
  it('needs no key, and is then sent none', async () => {
    const { server, call } = await connected('openai', say('Hi'), { OPENAI_API_KEY: '' });
    server.key = undefined;
    expect(await call()).toMatchObject({ text: 'Hi', failure: null });
  });

  it('may leave out all but the message, or count nothing', async () => {
    const choices = [{ message: { content: [{ type: 'reasoning' }, { type: 'text', text: 'Hi' }] } }];
    const { call } = await connected('openai', {
      status: 200,
      body: { choices, usage: { prompt_tokens: 0, completion_tokens: 0 } },
    });
    expect(await call()).toMatchObject({ text: 'Hi', failure: null, tokens: null });
  });

  it("is asked for the output size by OpenAI's name only if it is OpenAI", () => {
    const fields = (env) => Object.keys(openAi(readSettings(env).models.openai).encode(HELLO));
    expect(fields({ OPENAI_API_KEY: 'k' })).toEqual(['model', 'max_completion_tokens', 'messages']);
    expect(fields({ OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' })).toEqual(['model', 'max_tokens', 'messages']);
  });

  it.each(['localhost:8080', 'http://ana:secret@127.0.0.1/v1'])('is not looked for at %s', (OPENAI_BASE_URL) => {
    expect(() => readSettings({ OPENAI_BASE_URL })).toThrow(
      /^The environment is wrong. OPENAI_BASE_URL: give (?!.*secret)/,
    );
  });

  it.each([
    [{ OPENAI_BASE_URL: 'http://h/v1', MUSTER_MODEL: 'qwen' }, 'qwen qwen qwen', 'claude-sonnet-5-6'],
    [
      { OPENAI_BASE_URL: 'http://h/v1', MUSTER_MODEL: 'qwen', MUSTER_VOTE_MODEL: 'tiny' },
      'qwen tiny qwen',
      'claude-sonnet-5-6',
    ],
    [{ OPENAI_API_KEY: 'k', MUSTER_MODEL: 'claude-opus-5-6' }, 'default default default', 'claude-opus-5-6'],
    [{ OPENAI_API_KEY: 'k', ANTHROPIC_BASE_URL: 'http://h', MUSTER_MODEL: 'smart' }, 'smart smart smart', 'smart'],
  ])("takes the models' names that are not plainly Claude's: %j", (env, own, ofClaude) => {
    const { openai, claude } = readSettings(env).models;
    expect([`${openai.model} ${openai.voteModel} ${openai.judgeModel}`, claude.model]).toEqual([own, ofClaude]);
  });
});

describe('the stand-in for the Messages API', () => {
  const format = (schema) => ({ output_config: { format: { type: 'json_schema', schema } } });
  const thought = { type: 'thinking', thinking: '', signature: 's' };
  const used = { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'b', input: {} }] };
  it.each([
    ['temperature', { temperature: 0 }],
    ['a forced tool', { tool_choice: { type: 'any' } }],
    ['an unknown model', { model: 'claude' }],
    ['a prefill', { messages: [...HELLO.messages, { role: 'assistant', content: '{' }] }],
    ['empty text', { messages: [{ role: 'user', content: ' ' }] }],
    ['a tool call with no result', { messages: [...HELLO.messages, used, ...HELLO.messages] }],
    [
      'an end in thinking',
      { messages: [...HELLO.messages, { role: 'assistant', content: [thought] }, ...HELLO.messages] },
    ],
    ['an open object', format({ type: 'object', properties: {} })],
    ['a numeric bound', format({ type: 'array', items: { type: 'integer', minimum: 0 } })],
  ])('refuses %s', async (_name, request) => {
    const { env } = await modelServer(say('Hi'));
    const provider = anthropic(readSettings(env).models.claude);
    const send = (more) => provider.send({ ...provider.encode(HELLO), ...more }, new AbortController().signal);
    expect((await send({})).failure).toBeNull();
    expect((await send(request)).failure).toMatchObject({ errorClass: 'bad-request' });
  });
});
