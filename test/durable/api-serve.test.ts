import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, inject, test } from 'vitest';
import { muster } from '../harness/command.ts';
import { scratch } from '../harness/files.ts';
import { eventually } from '../harness/muster.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { clientFor, launchServer, openServer } from '../harness/server.ts';
import { temporalLine } from '../harness/temporal-line.ts';

test('each start ends with a sign-in link and a running demo, and SIGTERM lets a request finish', async () => {
  const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress') };
  const tokenFile = join(env.MUSTER_DATA, 'admin-token');
  for (const demo of ['demo-1', 'demo-2']) {
    const { command, link, origin } = await launchServer(env, ['--demo']);
    const token = readFileSync(tokenFile, 'utf8').trim();
    const api = clientFor(origin, token);
    expect(statSync(tokenFile).mode & 0o777).toBe(0o600);
    expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await api.read(`/incidents/${demo}/state`)).toMatchObject({
      domain: 'wildfire',
      status: 'negotiating',
      keepOpen: true,
    });

    const stream = await api.request(`/incidents/${demo}/events`);
    const headers = { Authorization: `Bearer ${token}`, Expect: '100-continue' };
    const slow = request(`${origin}/api/v1/incidents/${demo}/close`, { method: 'POST', headers });
    await once(slow, 'continue');
    command.child.kill('SIGTERM');
    await text(stream.body);
    const [response] = await once(slow.end('{"id":"last"}'), 'response');
    expect([response.statusCode, await text(response)]).toEqual([202, '{"id":"last"}']);
    const { code, stdout, stderr } = await command.done;
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout.endsWith(`${link}\n`)).toBe(true);
    expect(stdout).not.toContain(token);
  }
});

test('the token command works on the store of a running server', async () => {
  const { origin, env } = await openServer();
  const token = async (...args) => JSON.parse((await muster(['token', ...args, '--json'], env)).stdout);
  const { id, secret } = await token('create', 'Night desk', '--role', 'operator');
  expect(await clientFor(origin, secret).read('/session')).toMatchObject({ name: 'Night desk', role: 'operator' });
  const { signInLink } = await token('link', id, '--url', origin);
  expect((await fetch(signInLink, { redirect: 'manual' })).headers.get('location')).toBe('/');
  const { secret: renewed } = await token('renew', id);
  expect((await clientFor(origin, renewed).get('/session')).status).toBe(200);
  await token('revoke', id);
  expect((await clientFor(origin, renewed).get('/session')).status).toBe(401);
});

test('without Temporal, from the start or later, reads work and writes get a 503 until it is back', async () => {
  const line = await temporalLine();
  const api = await openServer({ env: { TEMPORAL_ADDRESS: line.address } });
  const probe = async (path) => (await fetch(api.origin + path)).status;
  const unavailable = { status: 503, body: { detail: expect.stringContaining(`Temporal at ${line.address}`) } };
  expect(await api.post('/incidents', { id: 'a', scenario: CLINIC })).toMatchObject(unavailable);
  expect((await api.read('/incidents')).incidents).toEqual([]);
  expect([await probe('/healthz'), await probe('/readyz')]).toEqual([200, 503]);

  await line.mend();
  await eventually(async () => expect(await probe('/readyz')).toBe(200));
  await api.start('a', CLINIC, { status: 'agreed' }, { keepOpen: true });
  line.cut();
  expect(await api.post('/incidents/a/evidence', budgetNeeds('e', 40))).toMatchObject(unavailable);
  expect(await api.read('/incidents/a/record')).toContain('record.sealed');
  expect((await api.read('/health')).temporal.reachable).toBe(false);

  await line.mend();
  await eventually(async () =>
    expect((await api.post('/incidents/a/evidence', budgetNeeds('e', 41))).status).toBe(202),
  );
  await api.until('/incidents/a', { stateVersion: 2 });
});
