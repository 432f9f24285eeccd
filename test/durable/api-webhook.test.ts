import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { describe, expect, test } from 'vitest';
import { hookReceiver } from '../harness/hook-receiver.ts';
import { eventually } from '../harness/muster.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { DEADLOCK } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';

async function deliversOnce(env) {
  const hook = await hookReceiver(307);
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
    expect([path, new Webhook(secret).verify(body, headers)]).toEqual(['/hook', JSON.parse(body)]);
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

async function withHook(status) {
  const [hook, api] = await Promise.all([hookReceiver(status), openServer()]);
  const set = async (id, url = hook.url) => (await api.send('PUT', '/webhook', { id, url })).body;
  const announced = () =>
    hook.requests.filter((request) => request.status === 204).map(({ body }) => JSON.parse(body).data.incidentId);
  return { hook, api, set, announced, first: await set('first') };
}

test('an escalation is announced once if it still waits, however the receiver and the setting have changed', async () => {
  const { hook, api, set, announced, first } = await withHook(503);
  for (const id of ['waits', 'decided']) await api.start(id, DEADLOCK, { status: 'awaiting-human' });
  const failed = { status: 'pending', problem: 'The receiver answered 503.' };
  const { deliveries } = await api.until('/webhook', { deliveries: [failed, failed] });
  await set('off', null);
  const decision = { id: 'd', escalationId: 'escalation-1', stateVersion: 1, choice: 'hold', reason: 'Safest.' };
  expect((await api.post('/incidents/decided/decisions', decision)).status).toBe(200);
  // The first retries fall due, and the sender looks at them, while the webhook is off.
  await sleep(Math.min(...deliveries.map(({ nextAttemptAt }) => Date.parse(nextAttemptAt) - Date.now()), 1_100) + 600);
  hook.status = 204;
  const second = await set('on');
  await api.until('/webhook', {
    deliveries: [
      { incidentId: 'decided', status: 'cancelled' },
      { incidentId: 'waits', status: 'delivered' },
    ],
  });
  const third = await set('again');
  await api.post('/webhook/test');
  await eventually(() => expect(announced()).toEqual(['waits', undefined]));

  // For a day, a receiver may hold any of the secrets.
  const { body, headers } = hook.requests.at(-1);
  for (const { secret } of [first, second, third]) expect(new Webhook(secret).verify(body, headers).type).toBe('test');
  expect(Date.parse(third.oldSecretUntil) - Date.parse(third.setAt)).toBe(86_400_000);
  const retired = JSON.stringify([{ secret: second.secret, until: new Date().toISOString() }]);
  await api.archive.store.db.updateTable('webhook').set({ retired }).execute();
  await api.post('/webhook/test');
  await eventually(() => expect(announced()).toHaveLength(3));
  const later = hook.requests.at(-1);
  expect(() => new Webhook(second.secret).verify(later.body, later.headers)).toThrow('No matching signature');
});

test('Retry-After holds every delivery back, 410 stops them, and a slow answer is waited for', async () => {
  const { hook, api, set, announced } = await withHook(429);
  hook.headers = { 'Retry-After': '5' };
  await api.post('/webhook/test');
  await api.until('/webhook', { deliveries: [{ problem: 'The receiver answered 429.' }] });
  Object.assign(hook, { status: 410, headers: {} });
  await api.post('/webhook/test');
  await api.until('/webhook', { goneAt: expect.any(String), deliveries: [{ status: 'failed' }, { status: 'failed' }] });
  expect(hook.requests[1].atMs - hook.requests[0].atMs).toBeGreaterThanOrEqual(5_000);
  expect((await api.post('/webhook/test')).status).toBe(409);

  await api.start('a', DEADLOCK, { status: 'awaiting-human' });
  await api.until('/webhook', { deliveries: [{ incidentId: 'a', attempts: 0, nextAttemptAt: null }, {}, {}] });
  Object.assign(hook, { status: 204, held: sleep(6_000) });
  expect((await set('mended')).goneAt).toBeNull();
  await api.until('/webhook', { deliveries: [{ status: 'delivered', attempts: 1 }, {}, {}] });
  expect(announced()).toEqual(['a']);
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
    for (const sort of ['duration', 'tokens', 'cost']) {
      const { next: cursor } = await api.read(`/spans?kind=round&sort=${sort}&limit=1`);
      expect((await api.read(`/spans?kind=round&sort=${sort}&cursor=${cursor}`)).spans).toHaveLength(1);
    }
    const page = await api.read('/spans?kind=round&limit=1');
    expect((await api.read(`/spans?kind=round&cursor=${page.next}`)).spans).toMatchObject([{ incidentId: 'a' }]);
  });
});
