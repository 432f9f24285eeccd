import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { HTTP_LIMITS } from '../../api/limits.ts';
import { ensureAdminToken, signInLink } from '../../features/access/access.ts';
import { tokensOf } from '../../features/access/store.ts';
import { scratch } from '../harness/files.ts';
import { DEADLOCK } from '../harness/scenarios.ts';
import { ADMIN_TOKEN, clientFor, openServer } from '../harness/server.ts';

const cookieOf = (headers) => ({ Cookie: headers.get('set-cookie').split(';')[0] });

test('every described route needs a token, and each role may do only its own', async () => {
  const admin = await openServer();
  const nobody = clientFor(admin.origin, null);
  const { paths } = await nobody.read('/openapi.json');
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path.slice('/api/v1'.length).replace(/{\w+}/g, '1')]),
  );
  expect(routes.length).toBeGreaterThan(30);
  const clients = {
    viewer: await admin.as('viewer'),
    evaluator: await admin.as('evaluator'),
    operator: await admin.as('operator'),
  };
  for (const [method, path] of routes) {
    const refused = await nobody.send(method, path);
    expect(refused, path).toMatchObject({ status: 401, body: { status: 401, title: 'Unauthorized' } });
    expect(refused.headers.get('content-type')).toBe('application/problem+json');
    const isAdmins = /^\/(tokens|webhook|audit)/.test(path) || `${method} ${path}` === 'DELETE /incidents/1';
    const isOperators = method === 'POST' && /^\/(incidents(\/1\/\w+)?|renegotiations)$/.test(path);
    const isSecret =
      /^\/(memory|evaluation\/(scores|comparison|sample|\w+\/1))$|\/(record|scoreboard|steps|history(\/event)?|turns\/.*)$/.test(
        path,
      );
    if (!isAdmins && !isOperators && method !== 'GET') continue;
    for (const [role, client] of Object.entries(clients)) {
      const forbidden =
        isAdmins ||
        ((isOperators || path.includes('/seats')) && role !== 'operator') ||
        (isSecret && role === 'viewer');
      expect((await client.send(method, path)).status === 403, `${role} ${method} ${path}`).toBe(forbidden);
    }
  }
  expect((await fetch(`${admin.origin}/metrics`)).status).toBe(401);
  const metrics = await fetch(`${admin.origin}/metrics`, { headers: { Authorization: `Bearer ${ADMIN_TOKEN}` } });
  expect(await metrics.text()).toContain('muster_open_incidents');
});

test('a token is shown once, stored hashed, named in the record and ended by revoking it', async () => {
  const admin = await openServer();
  const request = { id: 'desk', name: 'Night desk', role: 'operator' };
  const { secret } = (await admin.post('/tokens', request)).body;
  expect(await admin.post('/tokens', request)).toMatchObject({
    status: 201,
    body: { secret: null, createdBy: 'admin' },
  });
  expect((await admin.post('/tokens', { ...request, role: 'admin' })).status).toBe(409);
  const stored = readdirSync(admin.env.MUSTER_DATA).map((name) =>
    readFileSync(join(admin.env.MUSTER_DATA, name), 'latin1'),
  );
  expect(stored.join()).toContain('Night desk');
  expect(stored.join()).not.toContain(secret);
  expect(stored.join()).not.toContain(ADMIN_TOKEN);

  const desk = clientFor(admin.origin, secret);
  await desk.start('a', DEADLOCK);
  expect((await desk.read('/incidents/a/entries')).entries[0].data.by).toBe('Night desk');
  const browser = clientFor(admin.origin, null, cookieOf((await desk.post('/session')).headers));
  const stream = await browser.request('/incidents/a/events');
  expect((await admin.send('DELETE', '/tokens/desk')).body.revokedBy).toBe('admin');
  expect((await desk.get('/session')).status).toBe(401);
  expect((await browser.get('/session')).status).toBe(401);
  expect(await text(stream.body)).toContain('retry:');
});

test('a sign-in link gives a cookie that no script reads and no other site writes with', async () => {
  const { origin, archive } = await openServer();
  const link = await signInLink(archive, origin, 'admin');
  expect((await fetch(link, { method: 'HEAD' })).headers.get('set-cookie')).toBeNull();
  const previewers = [
    'Slackbot-LinkExpanding 1.0',
    'Mozilla/5.0 (compatible; Discordbot/2.0)',
    'WhatsApp/2',
    'SkypeUriPreview',
  ];
  for (const headers of [...previewers.map((name) => ({ 'User-Agent': name })), { 'Sec-Purpose': 'prefetch' }])
    expect((await fetch(link, { headers, redirect: 'manual' })).headers.get('set-cookie')).toBeNull();
  const openings = await Promise.all([1, 2, 3].map(() => fetch(link, { redirect: 'manual' })));
  const [{ headers }, ...others] = openings.filter((opening) => opening.headers.has('set-cookie'));
  expect(others).toEqual([]);
  expect(headers.get('location')).toBe('/');
  expect(headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Strict/);
  expect(link + headers.get('set-cookie')).not.toContain(ADMIN_TOKEN);
  expect((await clientFor(origin, new URL(link).searchParams.get('code')).get('/session')).status).toBe(401);

  const from = (more) => clientFor(origin, null, { ...cookieOf(headers), ...more });
  const token = { id: 't', name: 't', role: 'viewer' };
  for (const other of [{ Origin: 'http://127.0.0.1:1' }, { Origin: 'null' }, { 'Sec-Fetch-Site': 'same-site' }]) {
    expect((await from(other).post('/tokens', token)).status).toBe(403);
  }
  expect((await from({ Origin: origin }).post('/tokens', token)).status).toBe(201);
  expect((await from().send('DELETE', '/session')).status).toBe(204);
  expect((await from().get('/session')).status).toBe(401);

  await tokensOf(archive.store).addLink('old', 'admin', new Date(Date.now() - 1));
  await ensureAdminToken(archive, { MUSTER_ADMIN_TOKEN: ADMIN_TOKEN });
  const target = async (url) => (await fetch(url, { redirect: 'manual' })).headers.get('location');
  expect(await target(`${origin}/auth/link?code=old`)).toBe('/?link=expired');
  expect(await target(link)).toBe('/?link=expired');
  const [used, unused] = await Promise.all([1, 2].map(() => signInLink(archive, origin, 'admin')));
  expect(await target(used)).toBe('/');
  await ensureAdminToken(archive, { MUSTER_ADMIN_TOKEN: 'a-new-admin-token' });
  expect(await target(unused)).toBe('/?link=expired');
  expect((await clientFor(origin).get('/session')).status).toBe(401);
});

test('bodies, streams and rates past their limits are refused with the limit', async () => {
  const api = await openServer();
  await api.start('a', DEADLOCK);
  const evidence = (body) => api.post('/incidents/a/evidence', body);
  expect(await evidence('{"id":')).toMatchObject({ status: 400 });
  expect(await evidence(`"${'x'.repeat(HTTP_LIMITS.bodyBytes)}"`)).toMatchObject({ status: 413 });
  expect((await evidence(`${'['.repeat(20_000)}${']'.repeat(20_000)}`)).body.detail).toContain('nested');
  expect((await evidence('{"id":"e","kind":"\\ud800"}')).body.detail).toContain('half of a character');
  const unsized = ReadableStream.from([Buffer.alloc(HTTP_LIMITS.bodyBytes + 1, ' ')]);
  expect((await api.request('/incidents/a/evidence', { method: 'POST', body: unsized, duplex: 'half' })).status).toBe(
    413,
  );

  const streams = [];
  for (let count = 0; count < HTTP_LIMITS.streamsPerToken; count++)
    streams.push(await api.request('/incidents/a/events'));
  expect((await api.get('/incidents/a/events')).status).toBe(429);
  await streams[0].body.cancel();
  await expect.poll(async () => (await api.request('/incidents/a/events')).status, { timeout: 30_000 }).toBe(200);

  const neighbour = await api.as('viewer');
  const mistyped = clientFor(api.origin, 'mistyped');
  for (let count = 0; count < HTTP_LIMITS.wrongTokensPerMinute; count++)
    expect((await mistyped.get('/session')).status).toBe(401);
  const limited = await mistyped.get('/session');
  expect(limited.status).toBe(429);
  expect(Number(limited.headers.get('retry-after'))).toBeGreaterThan(0);
  // Behind a proxy, this client has the same address.
  expect((await neighbour.get('/session')).status).toBe(200);
  expect((await clientFor(api.origin, `muster_${'a'.repeat(43)}`).get('/session')).status).toBe(429);
  expect((await api.get('/session')).status).toBe(429);
});

test('the console is served by page name, with only its own inline scripts allowed', async () => {
  const folder = scratch({
    'console/index.html': 'home',
    'console/incident.html': '<script src="/_next/static/a.js"></script><script>alert(1)</script>',
    'console/404.html': 'lost',
    'console/_next/static/a.js': '',
    'beside.txt': 'private',
  });
  const { origin } = await openServer({ consoleFolder: join(folder, 'console') });
  const { headers } = await fetch(`${origin}/incident?id=a`);
  const policy = headers.get('content-security-policy');
  expect(policy).toContain("script-src 'self' 'sha256-bhHHL3z2vDgxUt0W3dWQOrprscmda2Y5pLsLg4GF+pI=';");
  expect(policy).toMatch(/^default-src 'self';[^*]*$/);
  expect(await (await fetch(origin)).text()).toBe('home');
  expect((await fetch(`${origin}/_next/static/a.js`)).headers.get('cache-control')).toContain('immutable');
  for (const path of ['/nothing', '/..%2fbeside.txt', '/%2e%2e%5cbeside.txt']) {
    const response = await fetch(origin + path);
    expect([response.status, await response.text()]).toEqual([404, 'lost']);
  }
});
