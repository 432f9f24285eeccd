import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import which from 'which';
import { ADMIN_TOKEN, openServer } from '../harness/server.ts';

const program = ['chromium', 'chromium-browser', 'google-chrome']
  .map((name) => which.sync(name, { nothrow: true }))
  .find(Boolean);

/** For `skipIf`. In CI nothing is skipped, so a missing browser fails there. */
export const lacksChromium = !program && !process.env.CI;

/** It only ends a wait that has hung, so it leaves room for a loaded machine. */
const PATIENCE_MS = 60_000;

let browser;
afterAll(async () => (await browser)?.close());

/**
 * A page on this server, signed in with `token` unless that is null. Other options are Playwright's for a context. The
 * test fails if the page throws, breaks its content security policy or asks another host for anything.
 */
export async function openPage({ origin }, { token = ADMIN_TOKEN, expectErrors = false, ...options } = {}) {
  if (!program) throw new Error('No chromium is on the PATH.');
  browser ??= chromium.launch({ executablePath: program, args: ['--use-fake-device-for-media-stream'] });
  const viewport = { width: 1440, height: 900 };
  const context = await (await browser).newContext({ baseURL: origin, viewport, reducedMotion: 'reduce', ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  if (token)
    await context.request.post('/api/v1/session', {
      headers: { Authorization: `Bearer ${token}` },
      failOnStatusCode: true,
    });

  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => expectErrors || faults.push(error.stack));
  page.on(
    'console',
    (message) => /Content Security Policy|React error/.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    'request',
    (request) => new URL(request.url()).origin === origin || faults.push(`Asked for ${request.url()}`),
  );
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') console.error(page.url(), await page.locator('body').ariaSnapshot());
    await context.close();
    expect(faults).toEqual([]);
  });
  return page;
}

/** A server with a store of its own and the built console, and an admin's page on it. `api` is its HTTP client. */
export async function openConsole({ env = {}, ...options } = {}) {
  const api = await openServer({ env });
  return { api, page: await openPage(api, options) };
}

/** A page of someone with this role, whose name is the role's. */
export async function openPageAs(api, role) {
  const { body } = await api.post('/tokens', { id: `token-${role}`, name: role, role });
  return openPage(api, { token: body.secret });
}

/** Waits until the text is visible in the page or locator. */
export const sees = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor();

export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

export const openTab = (page, name) =>
  page.getByRole('navigation', { name: 'Views of the incident' }).getByRole('button', { name }).click();

/**
 * Handles the first request that matches. Call it before `goto`: a page that is already loaded learns of the
 * interception some time after `route` resolves, and until then its requests reach the server.
 */
export const onFirst = (page, pattern, handle) => page.route(pattern, handle, { times: 1 });

/** Picks files in the start form, which empties its input once it has read them. */
export async function chooseScenario(page, files) {
  const input = page.getByLabel('Scenario file');
  await input.setInputFiles(files);
  await soon(() => input.inputValue()).toBe('');
}

/** Polls `probe` for the assertion that follows. */
export const soon = (probe) => expect.poll(probe, { timeout: PATIENCE_MS });

/** Runs axe's WCAG 2.2 AA rules on the page as it is now, and its contrast rule again in the dark theme. */
export async function expectAccessible(page) {
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  const axe = () => new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const light = await axe().withTags(['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa']).analyze();
  await page.emulateMedia({ colorScheme: 'dark' });
  const dark = await axe().withRules('color-contrast').analyze();
  await page.emulateMedia({ colorScheme: 'light' });
  const problems = [...light.violations, ...dark.violations].flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
  );
  expect(problems).toEqual([]);
}
