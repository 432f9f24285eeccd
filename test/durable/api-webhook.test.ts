import { createHmac } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { eventually } from '../harness/muster.ts';
import { listen } from '../harness/otlp-receiver.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { DEADLOCK } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';

async function receiver(status) {
  const hook = { status, requests: [], url: '' };
  const server = createServer(async (request, response) => {
    hook.requests.push({ path: request.url, headers: request.headers, body: await text(request), status: hook.status });
    response.writeHead(hook.status, { Location: '/elsewhere' }).end();
  });
  hook.url = `http://127.0.0.1:${await listen(server)}/hook`;
  return hook;
}

async function deliversOnce(env) {
  const hook = await receiver(307);
  const first = await openServer({ env });
  const setting = { id: 'w', url: hook.url };
  const { secret } = (await first.send('PUT', '/webhook', setting)).body;
  expect((await first.send('PUT', '/webhook', setting)).body.secret).toBe(secret);
  await first.start('a', DEADLOCK);
  await first.until('/webhook', {
    secret: null,
    setBy: 'admin',
    deliveries: [{ status: 'pending', problem: 'The receiver answered 307.' }],
  });
  await first.stop();

  hook.status = 204;
  const [second, third] = await Promise.all([openServer({ env: first.env }), openServer({ env: first.env })]);
  await third.until('/webhook', { deliveries: [{ status: 'delivered' }] });
  await Promise.all(
    ['1', '2', '3'].flatMap((id) => [second, third].map((server) => server.post('/webhook/test', { id }))),
  );
  await third.until('/webhook', { deliveries: Array(4).fill({ status: 'delivered' }) });
  const taken = hook.requests.filter(({ status }) => status === 204);
  expect(taken.map(({ body }) => JSON.parse(body).type)).toEqual(['escalation.raised', 'test', 'test', 'test']);
  expect(JSON.parse(taken[0].body)).toMatchObject({
    simulation: true,
    data: { incidentId: 'a', escalationId: 'escalation-1' },
  });
  expect(taken[0].headers['webhook-id']).toBe(hook.requests[0].headers['webhook-id']);
  for (const { path, headers, body } of hook.requests) {
    const signed = createHmac('sha256', Buffer.from(secret.replace('whsec_', ''), 'base64'));
    signed.update(`${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`);
    expect([path, headers['webhook-signature']]).toEqual(['/hook', `v1,${signed.digest('base64')}`]);
  }
  return second;
}

test('the webhook is signed, outlives its server, follows no redirect and is delivered once by several', async () => {
  const api = await deliversOnce({});
  const { url } = await api.read('/webhook');
  expect((await api.send('PUT', '/webhook', { id: 'bad', url: 'not an address' })).status).toBe(422);
  await api.send('PUT', '/webhook', { id: 'off', url: null });
  expect((await api.send('PUT', '/webhook', { id: 'w', url })).body.url).toBeNull();
  expect((await api.post('/webhook/test')).status).toBe(409);
});

describe.skipIf(lacksPostgres)('on PostgreSQL', () => {
  const postgres = usePostgres();

  test('the same holds, and every query of the console runs', async () => {
    const api = await deliversOnce({ MUSTER_DATABASE_URL: await postgres.emptyDatabase() });
    await api.start('b', DEADLOCK, { status: 'awaiting-human' });
    const { next } = await api.read('/incidents?limit=1');
    expect((await api.read(`/incidents?cursor=${next}`)).incidents).toMatchObject([{ id: 'a' }]);
    const { leadingPlanHash } = await api.read('/incidents/a/state');
    expect((await api.read(`/search?q=${leadingPlanHash.slice(0, 8)}`)).matches).toMatchObject([{ kind: 'plan' }]);
    expect((await api.read('/incidents/a/history')).events).not.toEqual([]);
    expect((await api.post('/session')).headers.get('set-cookie')).toContain('HttpOnly');
    await eventually(async () => expect((await api.read('/health')).latency.round.count).toBe(2));
    const page = await api.read('/spans?kind=round&limit=1');
    expect((await api.read(`/spans?kind=round&cursor=${page.next}`)).spans).toMatchObject([{ incidentId: 'a' }]);
  });
});
