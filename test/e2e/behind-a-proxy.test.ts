import { expect, test } from 'vitest';
import { muster } from '../harness/command.ts';
import { hookReceiver } from '../harness/hook-receiver.ts';
import { fail, modelServer } from '../harness/model-server.ts';
import { eventually } from '../harness/muster.ts';
import { lastingPort } from '../harness/ports.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { ADMIN_TOKEN, clientFor, openServer } from '../harness/server.ts';
import { expectAccessible, lacksChromium, openPage, press, sees } from './browser.ts';
import { lacksMonitoring, startNginx, startPaging } from './monitoring.ts';

test.skipIf(lacksChromium || lacksMonitoring)(
  'behind nginx at /muster/, a model server that refuses every call pages someone, and its recovery resolves that',
  async () => {
    const [port, model, pager, hook] = await Promise.all([
      lastingPort(),
      modelServer(),
      hookReceiver(),
      hookReceiver(),
    ]);
    const origin = `http://127.0.0.1:${port}`;
    const base = `${origin}/muster`;
    const server = await openServer({ env: { ...model.env, MUSTER_PUBLIC_URL: `${base}/` } });
    await startNginx(port, server.origin);
    const [prometheus, link, page] = await Promise.all([
      startPaging(port, pager.url),
      muster(['token', 'link'], server.env),
      openPage({ origin }, { token: null }),
    ]);
    const api = clientFor(base);
    const pages = () =>
      pager.requests
        .map(({ body }) => JSON.parse(body))
        .map(({ status, groupLabels }) => `${groupLabels.alertname} ${status}`);
    const strays = [];
    page.on('response', (response) => {
      const isBelow = response.url().startsWith(`${base}/`);
      if (!isBelow || response.status() >= 400) strays.push(`${response.status()} ${response.url()}`);
    });
    let loads = 0;
    page.on('load', () => loads++);

    await page.goto(link.stdout.trim());
    await sees(page, 'Incidents');
    expect(await page.context().cookies()).toMatchObject([{ path: '/muster' }]);
    await api.send('PUT', '/webhook', { id: 'w', url: hook.url });
    await api.start('well', CLINIC, { status: 'closed' }, { agents: 'claude' });
    await eventually(async () => expect(await prometheus.query('sum(muster_model_calls_total) > 0')).toHaveLength(1));
    expect(pages()).toEqual([]);

    model.respond = fail(401);
    const started = await api.post('/incidents', { id: 'refused', scenario: CLINIC, agents: 'claude' });
    expect(started.headers.get('location')).toBe('/muster/api/v1/incidents/refused');
    await eventually(() => expect(pages()).toEqual(['MusterModelRefusing firing']));
    await page.getByRole('link', { name: 'Health', exact: true }).click();
    await sees(page.getByRole('main').getByRole('alert').first(), 'The model server refuses the API key.');
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Incidents' }).first().click();
    await page.waitForURL(`${base}/`);
    await sees(page, 'Clinic');
    expect(loads).toBe(1);

    // The webhook's link opens the decision, and the page follows the record's stream to the end.
    await eventually(() => expect(hook.requests).toHaveLength(1));
    await page.goto(JSON.parse(hook.requests[0].body).data.url);
    await sees(page, 'The API key was refused');
    model.respond = undefined;
    const decision = {
      id: 'd',
      escalationId: 'escalation-1',
      stateVersion: 1,
      choice: 'renegotiate',
      reason: 'Mended.',
    };
    expect((await api.post('/incidents/refused/decisions', decision)).status).toBe(200);
    await sees(page, /^Closed$/);
    await eventually(() => expect(pages()).toEqual(['MusterModelRefusing firing', 'MusterModelRefusing resolved']));
    expect(strays).toEqual([]);

    await press(page, 'Sign out');
    await page.waitForURL(`${base}/`);
    expect(await page.context().cookies()).toEqual([]);

    // A proxy may also leave the path on, and a browser on plain HTTP names only its origin.
    const direct = clientFor(`${server.origin}/muster`, ADMIN_TOKEN, { Origin: origin });
    expect((await direct.post('/session')).status).toBe(200);
    expect((await direct.read('/openapi.json')).servers).toEqual([{ url: '/muster' }]);
    expect((await fetch(`${server.origin}/muster`, { redirect: 'manual' })).headers.get('location')).toBe('/muster/');
  },
);
