import { describe, expect, test } from 'vitest';
import { CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { expectAccessible, lacksChromium, openConsole, openTab, press, sees, soon } from './browser.ts';

describe.skipIf(lacksChromium)('tables', () => {
  test('the frontier shows the offers and the deal', async () => {
    const { api, page } = await openConsole();
    await api.start('t', CLINIC, { status: 'agreed' }, { keepOpen: true });
    await page.goto('/incident?id=t&tab=world');
    // South with both shifts gives health 70 of 60 to 100, and budget 75 of 45 to 100.
    const panel = page.getByRole('region', { name: 'The frontier' });
    await sees(panel, 'The deal gains 25% for health, and 54.5% for budget. It has 100% of the best Nash product.');
    // Each opens with its best deal, and then proposes the fair one.
    expect(await panel.locator('circle:has(title)').count()).toBe(4);
    await panel.getByRole('combobox').selectOption('budget');
    await sees(panel, 'The deal gains 54.5% for budget, and 25% for health.');
    await sees(page, /^Agreed$/);
    await expectAccessible(page);
  });

  test('a private party is unknown, and an imposed plan is not called agreed', async () => {
    const { api, page } = await openConsole();
    const [health, budget] = DEADLOCK.parties;
    await api.start(
      't',
      { ...DEADLOCK, parties: [health, { ...budget, private: true }] },
      { status: 'awaiting-human' },
      { keepOpen: true },
    );
    await page.goto('/incident?id=t&tab=decision');
    // It has accepted its own offer. Of any other plan, nobody knows what it thinks.
    await sees(page.getByRole('row', { name: /^Not known/ }), 'budget');
    const namesIt = async (name) =>
      (await page.getByRole('row', { name }).getByRole('cell').allTextContents()).map((cell) => /budget/.test(cell));
    const [accepted, unknown] = [await namesIt(/^Accepted by/), await namesIt(/^Not known/)];
    expect(accepted.filter(Boolean)).toHaveLength(1);
    expect(unknown).toEqual(accepted.map((has) => !has));

    await page.getByRole('radio', { name: 'Hold' }).check();
    await page.getByLabel('Reason').fill('Not today.');
    await press(page, 'Decide: Hold');
    await sees(page, 'Not agreed by health (below its floor) and budget');
    await sees(page.locator('header'), 'Decided by admin');
    expect(await page.getByText(/^Agreed/).count()).toBe(0);
  });

  test('a standing instruction from the start form counts down, and then takes effect', async () => {
    const { page } = await openConsole();
    await page.goto('/');
    await page.getByRole('button', { name: 'Start an incident' }).first().click();
    await page.getByRole('dialog').getByRole('button', { name: 'Table' }).click();
    await page.getByRole('radio', { name: /One generator/ }).check();
    await page.getByLabel('Pace').selectOption('0');
    await page.getByLabel('nobody answers').selectOption('least-bad');
    await page.getByLabel('After this many minutes').fill('0.5');
    await press(page, 'Start');
    await page.waitForURL(/incident\?id=/);
    await openTab(page, 'Decision');

    await sees(page, 'the standing instruction of admin takes Plan 1');
    const timer = page.getByRole('timer').last();
    const first = await timer.textContent();
    expect(first).toMatch(/^0:\d\d left$/);
    await soon(() => timer.textContent()).not.toBe(first);
    await sees(page, 'Decided by the standing instruction of admin');
    await sees(page, 'Not agreed by East wing (below its floor) and West wing (below its floor)');
  });
});
