import { expect, inject, onTestFinished } from 'vitest';
import { startServer } from '../../api/server.ts';
import { ensureAdminToken } from '../../features/access/access.ts';
import { openArchive } from '../../features/index.ts';
import { launch } from './command.ts';
import { NO_JUDGE_MODEL, scratch } from './files.ts';
import { eventually } from './muster.ts';

export const ADMIN_TOKEN = 'admin-token-for-tests';

/** Calls the API as the holder of `token`, or as nobody if it is null. A path is under /api/v1. */
export function clientFor(origin, token = ADMIN_TOKEN, commonHeaders = {}) {
  const request = (path, { headers, ...init } = {}) =>
    fetch(`${origin}/api/v1${path}`, {
      ...init,
      headers: { ...(token && { Authorization: `Bearer ${token}` }), ...commonHeaders, ...headers },
    });
  async function send(method, path, body) {
    const response = await request(path, { method, body: typeof body === 'object' ? JSON.stringify(body) : body });
    const text = await response.text();
    const isJson = /[/+]json/.test(response.headers.get('content-type') ?? '');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }
  /** The body of an answer that must be 200. */
  async function read(path) {
    const { status, body } = await send('GET', path);
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  }
  /** The body, once it matches. */
  const until = (path, shape) =>
    eventually(async () => {
      const body = await read(path);
      expect(body).toMatchObject(shape);
      return body;
    });
  return {
    origin,
    request,
    send,
    read,
    until,
    get: (path) => send('GET', path),
    post: (path, body) => send('POST', path, body),
    /** Starts an incident, and waits until its summary matches. */
    async start(id, scenario, shape = {}, options = {}) {
      expect(await send('POST', '/incidents', { id, scenario, ...options })).toMatchObject({ status: 201 });
      return until(`/incidents/${id}`, shape);
    },
    /** A client with a new token of this role. */
    async as(role, name = role) {
      const { body } = await send('POST', '/tokens', { id: `token-${name}`, name, role });
      return clientFor(origin, body.secret);
    },
  };
}

/** A server in this process, on the shared Temporal. Give a second one the first's `env` to share its store. */
export async function openServer({ env: extra = {}, consoleFolder = undefined } = {}) {
  const env = {
    MUSTER_DATA: scratch(),
    TEMPORAL_ADDRESS: inject('temporalAddress'),
    MUSTER_ADMIN_TOKEN: ADMIN_TOKEN,
    ...NO_JUDGE_MODEL,
    ...extra,
  };
  const archive = await openArchive(env);
  await ensureAdminToken(archive, env);
  const server = await startServer(archive, env, { host: '127.0.0.1', port: 0, consoleFolder });
  let stopped;
  const stop = () => {
    stopped ??= server.drain().then(() => archive.close());
    return stopped;
  };
  onTestFinished(stop);
  await server.temporal.tried;
  return { ...clientFor(server.origin), env, archive, temporal: server.temporal, stop };
}

/** The built `muster serve` on a free port, once it has printed its sign-in link. */
export async function launchServer(env, args = []) {
  const command = launch(['serve', '--port', '0', ...args], env);
  const link = await eventually(() => command.stdout.match(/http\S+\/auth\/link\S+(?=\n)/)[0]);
  return { command, link, origin: new URL(link).origin };
}

/** Yields the `{ id, entry }` of each server-sent event. */
export async function* eventsOf(response) {
  let rest = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (rest + text).split('\n\n');
    rest = blocks.pop();
    for (const block of blocks) {
      const [, id, data] = block.match(/^id: (\d+)\ndata: (.*)$/s) ?? [];
      if (id) yield { id: Number(id), entry: JSON.parse(data) };
    }
  }
}
