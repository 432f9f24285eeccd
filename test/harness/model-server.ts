import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { bodyOfChat, chatComplaint, chatErrorOf, completionOf } from './chat-completions.ts';
import { complaintAbout } from './model-request.ts';
import { inputCounter, tokensIn } from './model-tokens.ts';
import { chooseSensibly } from './sensible-model.ts';

const KEY = 'sk-ant-loopback-0123456789';
const CHAT = '/v1/chat/completions';
const PATHS = { claude: '/v1/messages', openai: CHAT };
const VERSIONS = ['2023-06-01', '2026-10-21'];
const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

let toolUses = 0;

/** A reply of text, or of anything else as JSON. */
export const say = (what, stop = 'end_turn') => ({
  content: [{ type: 'text', text: typeof what === 'string' ? what : JSON.stringify(what), citations: null }],
  stop,
});

/** A reply that calls tools, each given as `[name, input]`. */
export const callTools = (...calls) => ({
  content: calls.map(([name, input]) => ({ type: 'tool_use', id: `toolu_${++toolUses}`, name, input })),
  stop: 'tool_use',
});

export const refuse = () => ({ content: [], stop: 'refusal' });

export const fail = (status, { message = 'Scripted fault.', code, headers } = {}) => ({
  status,
  headers,
  body: {
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', message, ...(code && { details: { error_code: code } }) },
  },
});

/** No answer ever comes. */
export const hang = () => new Promise(() => {});

export const hangUp = () => ({ hangUp: true });

/** Answers with each of these in turn, and after them as the sensible model does. */
export function inTurn(...replies) {
  return (body) => {
    const next = replies.shift();
    return typeof next === 'function' ? next(body) : next;
  };
}

/**
 * A loopback stand-in for the API of one kind of model. It refuses what the real one would, and otherwise answers with the next of
 * `script`, or else with `respond`. Either may be a reply or a function of the request's body, and may be async. A
 * function that gives nothing leaves the answer to a model that plays Muster's agents sensibly.
 */
export async function startModelServer(respond = undefined, kind = 'claude') {
  const countInput = inputCounter();
  const model = {
    respond,
    script: [],
    /** `{ body, wire, raw, status, usage, aborted }`, in order of arrival. `status` is null until it is answered. */
    requests: [],
    mostAtOnce: 0,
    key: KEY,
    reportsUsage: true,
    env: {},
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };

  async function answer(request, entry) {
    const isChat = request.url === CHAT;
    if (request.method !== 'POST' || request.url !== PATHS[kind]) return fail(404, { message: 'Not found' });
    const key = request.headers['x-api-key'] ?? request.headers.authorization?.replace('Bearer ', '');
    if (key !== model.key) return fail(401, { message: 'invalid API key' });
    if (!isChat && !VERSIONS.includes(request.headers['anthropic-version']))
      return fail(400, { message: 'anthropic-version' });
    entry.wire = JSON.parse(entry.raw);
    entry.body = isChat ? bodyOfChat(entry.wire) : entry.wire;
    const complaint = (isChat ? chatComplaint : complaintAbout)(entry.wire);
    if (complaint) return fail(complaint.status, complaint);

    const input = countInput(entry.body);
    const next = model.script.shift() ?? model.respond;
    const reply = (await (typeof next === 'function' ? next(entry.body) : next)) ?? say(chooseSensibly(entry.body));
    if (!reply.content) return reply;
    input.answered();
    const output = reply.content.reduce((sum, block) => sum + tokensIn(block), 0);
    if (model.reportsUsage) entry.usage = { ...input.usage, output_tokens: Math.min(output, entry.body.max_tokens) };
    return { status: 200, body: (isChat ? completionOf : messageOf)(entry, reply, model.requests.indexOf(entry)) };
  }

  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => null);
    if (raw === null) return;
    const entry = { raw, body: null, status: null, usage: null, aborted: false };
    model.requests.push(entry);
    const open = model.requests.filter(({ status, aborted }) => status === null && !aborted);
    model.mostAtOnce = Math.max(model.mostAtOnce, open.length);
    response.on('close', () => {
      entry.aborted = entry.status === null;
    });
    const reply = await answer(request, entry).catch((error) => fail(400, { message: `Stand-in: ${error.stack}` }));
    if (entry.aborted) return;
    entry.status = reply.status ?? 0;
    if (reply.hangUp) return void response.destroy();
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
    response.end(JSON.stringify(kind === 'openai' && reply.body.error ? chatErrorOf(reply.body) : reply.body));
  });
  // A search can hold up this process for longer than the default, and the next request would then be reset.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  model.env =
    kind === 'claude'
      ? { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: origin }
      : { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${origin}/v1` };
  return model;
}

/** One that lasts as long as the test. */
export async function modelServer(respond = undefined, kind = 'claude') {
  const [model, { onTestFinished }] = await Promise.all([startModelServer(respond, kind), import('vitest')]);
  onTestFinished(() => model.close());
  return model;
}

function messageOf({ body, usage }, { content, stop }, index) {
  return {
    id: `msg_${index + 1}`,
    type: 'message',
    role: 'assistant',
    model: body.model,
    content,
    stop_reason: stop,
    stop_sequence: null,
    stop_details: stop === 'refusal' ? { type: 'refusal', category: 'general_harms', explanation: null } : null,
    usage,
  };
}
