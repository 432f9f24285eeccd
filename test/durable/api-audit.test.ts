import { userInfo } from 'node:os';
import { describe, expect, test } from 'vitest';
import { cookieFor, identify, renewToken, signInLink } from '../../features/access/access.ts';
import { verifyRecord } from '../../features/records.ts';
import { publicKeys } from '../../service/incidents/export.ts';
import { muster } from '../harness/command.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { handmadeAgent, remoteAgent } from '../harness/remote.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { clientFor, openServer } from '../harness/server.ts';

async function namesAndAudit(env) {
  const api = await openServer({ env });
  const create = (id, name) => api.post('/tokens', { id, name, role: 'operator' });
  const raced = await Promise.all(['1', '2', '3'].map((id) => create(id, 'Night desk')));
  expect(raced.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
  for (const name of ['admin', 'ＡＤＭＩＮ', 'ad\u200bmin', 'Muster', 'night  DESK']) {
    expect(await create('x', name), name).toMatchObject({
      status: 409,
      body: { detail: expect.stringContaining('is taken') },
    });
  }
  const { id, secret } = raced.find(({ status }) => status === 201).body;
  const desk = clientFor(api.origin, secret);
  const cookie = (await desk.post('/session')).headers.get('set-cookie').split(';')[0];
  await clientFor(api.origin, null, { Cookie: cookie }).send('DELETE', '/session');
  const link = await signInLink(api.archive, api.origin, id);
  await fetch(link, { redirect: 'manual' });
  await api.start('a', CLINIC);
  await desk.get('/incidents/a/record');
  await desk.get('/incidents/missing/record');
  const agent = await handmadeAgent(api.archive.store.keys.agent('x').publicKey);
  for (const _repeat of [1, 2]) {
    await api.send('PUT', '/webhook', { id: 'w', url: `${agent.url}/hook/hidden` });
    expect((await api.post('/agents', { id: 'r', name: 'far', url: agent.url })).status).toBe(201);
  }
  // Whoever loses a token keeps their name, and so their seats.
  const session = (await desk.post('/session')).headers.get('set-cookie').split(';')[0];
  const renewed = await renewToken(api.archive, id, 'admin');
  expect(await clientFor(api.origin, renewed.secret).read('/session')).toMatchObject({ name: 'Night desk' });
  for (const old of [desk, clientFor(api.origin, null, { Cookie: session })])
    expect((await old.get('/session')).status).toBe(401);
  // As for a sign-in that was admitted just before the renewal.
  const late = await cookieFor(api.archive, { kind: 'token', secret });
  expect(await identify(api.archive, { kind: 'cookie', secret: late })).toBeNull();
  for (const _repeat of [1, 2]) {
    await api.send('DELETE', '/agents/far');
    await api.send('DELETE', `/tokens/${id}`);
  }
  // Otherwise a name in a record could mean either of two people.
  expect((await create('again', 'Night desk')).status).toBe(409);
  await expect(renewToken(api.archive, id, 'admin')).rejects.toThrow('is revoked');
  await expect(renewToken(api.archive, 'admin', 'admin')).rejects.toThrow('MUSTER_ADMIN_TOKEN');

  const events = [];
  for (let before = ''; before !== null; ) {
    const page = await api.read(`/audit?limit=5&before=${before}`);
    events.unshift(...page.events.toReversed());
    before = page.next;
  }
  expect(events.map(({ by, action, subject }) => `${by}: ${action} ${subject}`)).toEqual([
    'muster: token.created admin',
    'admin: token.created Night desk',
    `Night desk: signed-in ${id}`,
    `Night desk: signed-out ${id}`,
    'muster: link.issued Night desk',
    `Night desk: signed-in ${id}`,
    'Night desk: exported /api/v1/incidents/a/record',
    `admin: webhook.set ${agent.url}`,
    'admin: agent.registered far',
    `Night desk: signed-in ${id}`,
    'admin: token.renewed Night desk',
    'admin: agent.removed far',
    'admin: token.revoked Night desk',
  ]);
  expect(JSON.stringify(events)).not.toMatch(/muster_|whsec_|hidden/);
  expect((await api.read('/audit?action=signed-in&by=Night+desk')).events).toHaveLength(3);
  return api;
}

test('names are unique, those that an older build shared still work, and the audit log has each act once', async () => {
  const api = await namesAndAudit({});
  const twins = await Promise.all(['one', 'two'].map((name) => api.as('viewer', name)));
  await api.archive.store.db
    .updateTable('tokens')
    .set({ name: 'twin', name_key: null })
    .where('role', '=', 'viewer')
    .execute();
  for (const twin of twins) expect(await twin.read('/session')).toMatchObject({ name: 'twin' });
  expect((await api.post('/tokens', { id: 'third', name: 'Twin', role: 'viewer' })).status).toBe(409);
});

describe.skipIf(lacksPostgres)('on PostgreSQL', () => {
  const postgres = usePostgres();
  test('the same holds', async () =>
    void (await namesAndAudit({ MUSTER_DATABASE_URL: await postgres.emptyDatabase() })));
});

test('after a rotation by another process, new incidents have new keys, and open ones go on with theirs', async () => {
  const api = await openServer();
  const before = await publicKeys(api.archive);
  const far = await remoteAgent({ serviceKeys: [before.serviceKey] });
  await api.post('/agents', { id: 'r', name: 'far', url: far.url });
  const withRemote = { ...CLINIC, agents: { health: { remote: { name: 'far' } } } };
  await api.start('old', withRemote, { status: 'agreed' }, { keepOpen: true });

  const rotation = await muster(['keys', 'rotate', '--json'], api.env);
  expect(rotation).toMatchObject({ code: 0, stderr: expect.stringContaining('far') });
  const after = JSON.parse(rotation.stdout);
  expect(after.earlierServiceKeys).toEqual([before.serviceKey]);
  await api.post('/incidents/old/evidence', budgetNeeds('e', 44));
  await api.until('/incidents/old', { status: 'agreed', stateVersion: 2, rounds: [{}, { outcome: 'committed' }] });
  await api.start('new', CLINIC, { status: 'closed' });

  const [old, fresh] = await Promise.all(['old', 'new'].map((id) => publicKeys(api.archive, id)));
  expect([old.serviceKey, fresh.serviceKey]).toEqual([before.serviceKey, after.serviceKey]);
  expect(fresh.agents.filter(({ publicKey }) => JSON.stringify(old).includes(publicKey))).toEqual([]);
  const records = {};
  for (const id of ['old', 'new']) {
    expect(await api.read(`/incidents/${id}/verification`)).toMatchObject({ error: null, keysPinned: true });
    records[id] = await api.read(`/incidents/${id}/record`);
  }
  const isValid = (id, keys) => verifyRecord(records[id], { domains: [], keys }).valid;
  expect([isValid('old', before), isValid('old', after), isValid('new', after), isValid('new', before)]).toEqual([
    true,
    true,
    true,
    false,
  ]);
  const { stdout } = await muster(['audit', '--action', 'keys.rotated'], api.env);
  expect(stdout).toContain(`${userInfo().username}  keys.rotated  ${after.serviceKey}`);
});
