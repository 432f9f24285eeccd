import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { keep, LONG_ENTRIES, negotiate } from '../../bench/rig/stores.ts';
import { verifyRecord } from '../../sdk/index.ts';
import { budgetNeeds, CLINIC } from '../harness/scenarios.ts';
import { expectAccessible, lacksChromium, openConsole, openTab, press, sees, soon } from './browser.ts';

const entry = (page, seq) => page.getByRole('article', { name: `Entry ${seq}`, exact: true });
const fact = (page, name) => page.locator('dl > div', { has: page.getByText(name, { exact: true }) });
const rowTexts = (page) => page.getByRole('list', { name: 'Timeline' }).getByRole('article').allInnerTexts();
const allMatch = (pattern) => (texts) => texts.length > 0 && texts.every((text) => pattern.test(text));

describe.skipIf(lacksChromium)('the record of an incident', () => {
  test('is followed live, filtered, compared, replayed, downloaded and verified', async () => {
    const { api, page } = await openConsole();
    await api.start('c', CLINIC, { status: 'agreed' }, { keepOpen: true });
    await page.goto('/incident?id=c&tab=timeline');
    await sees(fact(page, 'Plan in force'), /Agreed by (health and budget|budget and health)/);
    await api.post('/incidents/c/evidence', budgetNeeds('stricter', 99));
    await sees(fact(page, 'State version'), /^2$/);
    await sees(page, 'A person is needed');
    await sees(fact(page, 'Plan in force'), 'None at state version 2');
    await sees(fact(page, 'Who is blocking'), 'Asked for a person');

    const { seq: last } = await api.start('v', 'table/clinic', { status: 'closed' });
    await page.goto('/incident?id=v&tab=timeline');
    await page.getByRole('table', { name: 'Acceptances in round 1' }).locator('a:has(s)').first().click();
    await sees(page.locator('article[aria-current=true]'), 'Evidence harbour-floods');
    await expectAccessible(page);

    await page.getByLabel('Filter by agent').selectOption('Transport');
    await page.getByLabel('Filter by type').selectOption('Proposals');
    await soon(() => rowTexts(page)).toSatisfy(allMatch(/^Transport (proposes|counters)/));
    await press(page, 'Clear filters');
    await page.getByLabel('Filter by text').fill('harbour');
    await page.waitForURL(/text=harbour/);
    await page.reload();
    await soon(() => rowTexts(page)).toSatisfy(allMatch(/harbour/));

    await openTab(page, 'Proposals');
    const { proposals } = (await api.read('/incidents/v/state')).rounds.at(-1);
    const figures = page.getByRole('table', { name: 'Proposals' }).getByRole('row', { name: 'Budget office · ' });
    const ofBudget = proposals.map(
      ({ forecast }) => forecast.targets.find(({ agent }) => agent === 'budget')?.value ?? Number.NaN,
    );
    // A proposal made before the party disclosed its scores has no figure for it.
    expect(ofBudget.some(Number.isFinite)).toBe(true);
    await soon(async () => (await figures.getByRole('cell').allInnerTexts()).map(Number.parseFloat)).toEqual(ofBudget);
    await expectAccessible(page);

    await openTab(page, 'World');
    const deals = page.getByRole('table', { name: 'Deals' });
    await sees(deals, 'In force');
    await sees(deals, 'needs 55');
    const [bump] = (await api.read('/incidents/v/entries?type=state.bumped')).entries;
    await page.getByRole('slider').fill(String(bump.seq - 1));
    await sees(fact(page, 'Plan in force'), 'None at state version 1');
    await sees(deals, 'harbour');
    await expectAccessible(page);
    await press(page, 'Play the record');
    await sees(page.getByRole('table', { name: 'Scores' }), 'withdrawn');
    await press(page, '1×');
    await press(page, '4×');
    await sees(page, 'End of record');

    await openTab(page, 'Record');
    await sees(page, /Verified\. \d+ entries checked/);
    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download the record' }).click();
    const verdict = await verifyRecord(await readFile(await (await download).path(), 'utf8'));
    expect(verdict).toMatchObject({ valid: true, complete: true });
    expect(verdict.entries).toBeGreaterThanOrEqual(last);
    await page.getByRole('slider').fill('5');
    await sees(page, 'At this moment the record had 5 entries. The check and the download are of the whole record');
    await sees(page, `Verified. ${verdict.entries - 1} entries checked, and the seal.`);
    await expectAccessible(page);
  });

  test('of 20,000 entries is never loaded or drawn whole', { timeout: 600_000 }, async () => {
    const long = await negotiate(LONG_ENTRIES);
    const { api, page } = await openConsole();
    await keep(api.archive, 'long', long);
    let loaded = 0;
    await page.route('**/entries?*', async (route) => {
      const response = await route.fetch();
      loaded += (await response.json()).entries.length;
      await route.fulfill({ response });
    });
    await page.goto('/incident?id=long&tab=timeline');
    await entry(page, long.entries.length).waitFor();

    await page.getByRole('slider').fill('9000');
    await entry(page, 9_000).hover();
    const topmost = async () => Number((await page.getByRole('article').first().getAttribute('aria-label')).slice(6));
    await soon(() => page.mouse.wheel(0, -3_000).then(topmost)).toBeLessThan(8_800);

    await press(page, 'Back to now');
    await page.getByLabel('Filter by type').selectOption('Evidence');
    await soon(() => rowTexts(page)).toSatisfy(allMatch(/The state version is now/));
    expect(await page.locator('*').count()).toBeLessThan(2_000);
    expect(loaded).toBeLessThan(2_000);
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  });
});
