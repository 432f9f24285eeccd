import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { modelServer, say } from '../harness/model-server.ts';
import { listen } from '../harness/otlp-receiver.ts';
import { DEADLOCK } from '../harness/scenarios.ts';
import { sentryReceiver } from '../harness/sentry-receiver.ts';
import {
  expectAccessible,
  lacksChromium,
  onFirst,
  openConsole,
  openPage,
  openTab,
  press,
  sees,
  soon,
} from './browser.ts';

const HOSTILE = '<img src=/planted onerror="planted=1"><script>planted=1</script>';

describe.skipIf(lacksChromium)('every page', () => {
  test('keeps hostile text as text, says that it is a simulation, and fits a tablet', async () => {
    const model = await modelServer();
    model.script.push(say(HOSTILE), say({ messages: [{ kind: 'ESCALATE', text: HOSTILE }] }));
    const { api, page } = await openConsole({ env: model.env, viewport: { width: 768, height: 1024 } });
    const parties = DEADLOCK.parties.map((party) => ({ ...party, name: HOSTILE }));
    const scenario = {
      ...DEADLOCK,
      name: HOSTILE,
      description: HOSTILE,
      parties,
      agents: { health: { kind: 'claude' } },
    };
    await api.start('a', scenario, { status: 'awaiting-human' });
    await api.post('/tokens', { id: 'hostile', name: HOSTILE, role: 'viewer' });

    const expectSound = async (within = page.getByRole('main')) => {
      await sees(page.locator('main > header'), /^Simulation/);
      await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
      if (within) await sees(within, HOSTILE);
      const found = await page.evaluate(() => ({
        planted: 'planted' in window || document.querySelector('img[src="/planted"]') !== null,
        tooWide: [...document.querySelectorAll('html, main')].some((box) => box.scrollWidth > box.clientWidth),
      }));
      expect(found, page.url()).toEqual({ planted: false, tooWide: false });
    };
    await page.goto('/');
    await expectSound();
    await page.goto('/incident?id=a');
    await expectSound();
    await expectAccessible(page);
    for (const tab of ['Timeline', 'Proposals', 'Decision', 'Workflow', 'Record']) {
      await openTab(page, tab);
      await expectSound();
    }
    await page.goto('/trace?incident=a&round=1&exchange=1&agent=health');
    await expectSound(page.getByRole('region', { name: 'Step 1' }));
    for (const path of ['/admin', `/spans?from=${encodeURIComponent(HOSTILE)}`]) {
      await page.goto(path);
      await expectSound();
    }
    for (const path of ['/spans', '/health']) {
      await page.goto(path);
      await expectSound(null);
    }
  });

  test('has a state for what is missing, failed or disconnected, and its errors reach Sentry', async () => {
    const sentry = await sentryReceiver();
    vi.stubEnv('SENTRY_DSN', sentry.dsn);
    onTestFinished(() => vi.unstubAllEnvs());
    const { api, page } = await openConsole({ expectErrors: true });
    for (const [path, text] of [
      ['/nowhere', 'There is no such page'],
      ['/incident?id=nothing', 'There is no such incident'],
      ['/trace?id=00', 'There is no trace to show'],
    ]) {
      await page.goto(path);
      await sees(page, text);
    }

    await onFirst(page, '**/api/v1/health*', (route) => route.fulfill({ json: {} }));
    await page.goto('/health');
    await sees(page, 'Something went wrong');
    await soon(() => sentry.events).toMatchObject([{ tags: { source: 'console', page: '/health' } }]);

    await api.start('a', DEADLOCK, { status: 'awaiting-human' });
    await page.goto('/incident?id=a');
    await sees(page, /^Live$/);
    await page.route('**/api/v1/**', (route) => route.abort());
    await sees(page, 'Disconnected.');
    await openTab(page, 'Record');
    await sees(page, 'This could not be loaded');
    await page.unrouteAll();
    await sees(page, 'Verified.');

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await press(page, 'Theme: system. Switch to light');
    await press(page, 'Theme: light. Switch to dark');
    await page.reload();
    await soon(background).not.toBe(light);
  });

  test('an admin issues and revokes a token, and sets the webhook', async () => {
    const { api, page } = await openConsole();
    await page.goto('/admin');
    await press(page, 'Create a token');
    await page.getByLabel('Name').fill('night desk');
    await page.getByLabel('Role').selectOption('Operator');
    // Both clicks land before the page can draw the button as busy.
    await page.getByRole('button', { name: 'Create', exact: true }).evaluate((button) => {
      button.click();
      button.click();
    });
    await sees(page.getByRole('table', { name: 'Access tokens' }), 'night desk');
    const secret = await page.getByRole('main').locator('code').innerText();
    await expectAccessible(page);

    const other = await openPage(api, { token: null });
    await other.goto('/admin');
    await sees(other, 'Every world here is a simulation');
    await other.getByLabel('Access token').fill('wrong');
    await press(other, 'Sign in');
    await sees(other.getByRole('main').getByRole('alert'), /token/);
    await expectAccessible(other);
    await other.getByLabel('Access token').fill(secret);
    await press(other, 'Sign in');
    await sees(other, 'Only an admin can see this page');
    await press(page, 'Revoke night desk');
    await press(page, 'Revoke');
    await sees(other, 'Sign in to Muster');

    const signatures = [];
    const receiver = createServer(({ headers }, response) => {
      signatures.push(headers['webhook-signature']);
      response.end();
    });
    await press(page, 'Webhook');
    await page.getByLabel('Address').fill(`http://127.0.0.1:${await listen(receiver)}/hook`);
    await press(page, 'Save');
    await sees(page, /^whsec_/);
    await press(page, 'Send a test');
    await sees(page, 'Delivered');
    expect(signatures).toEqual([expect.stringMatching(/^v1,/)]);
    await expectAccessible(page);

    await press(page, 'Audit log');
    await sees(page.getByRole('row', { name: 'night desk Signed in' }), 'with the token itself');
    await page.getByLabel('Action').selectOption('Revoked a token');
    await soon(() => page.getByRole('table', { name: 'Audit log' }).getByRole('rowheader').allInnerTexts()).toEqual([
      'admin',
    ]);
    await expectAccessible(page);
  });
});
