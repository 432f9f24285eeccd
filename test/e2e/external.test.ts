import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { scratch } from '../harness/files.ts';
import { simulatorServer, WARDS } from '../harness/simulator.ts';
import { chooseScenario, expectAccessible, lacksChromium, openConsole, openTab, press, sees, soon } from './browser.ts';

describe.skipIf(lacksChromium)('a simulator of your own', () => {
  test('is registered, given a scenario in two files, followed and sent evidence', async () => {
    const [{ api, page }, simulator] = await Promise.all([openConsole(), simulatorServer()]);
    await page.goto('/admin?tab=simulators');
    await press(page, 'Register a simulator');
    await page.getByLabel('Name').fill('wards');
    await page.getByLabel('Address').fill(simulator.url);
    await press(page, 'Register');
    await sees(page.getByRole('row', { name: /^wards/ }), simulator.url);
    await expectAccessible(page);

    const folder = scratch({
      'wards.yaml': stringify({ ...WARDS, world: 'data/beds.json' }),
      'beds.json': JSON.stringify(WARDS.world),
    });
    const choose = (...names) =>
      chooseScenario(
        page,
        names.map((name) => join(folder, name)),
      );
    await page.goto('/');
    await page.getByRole('button', { name: 'Start an incident' }).first().click();
    await press(page.getByRole('dialog'), 'From a file');
    await page.getByLabel('Pace').selectOption('0');
    await page.getByLabel('Stay open').check();
    await choose('wards.yaml');
    await press(page, 'Start');
    await sees(page, 'Upload that together with it.');
    await choose('beds.json', 'wards.yaml');
    await press(page, 'Start');
    await page.waitForURL(/incident\?id=/);
    await openTab(page, 'World');

    const choices = page.getByRole('table', { name: 'Choices' });
    const toNorth = () =>
      choices
        .getByRole('row', { name: /^toNorth/ })
        .getByRole('cell')
        .last()
        .textContent();
    await sees(choices, 'In the plan in force');
    await sees(page, '14 possible plans');
    expect(await toNorth()).toBe('2');
    // North has 5 beds, loses 2 to sickness and takes 2 patients.
    const course = page.getByRole('region', { name: 'Targets over the proposals' });
    expect(await course.getByRole('img').first().getAttribute('aria-label')).toMatch(/north.*by proposal: .*1 beds/i);
    expect(await page.getByRole('main').innerText()).not.toMatch(/[{}]/);
    await expectAccessible(page);

    await press(page, 'Report evidence');
    await page.getByLabel('Text').fill('A bed moves south.');
    await page.getByLabel('Data').fill('{"north": -1, "south": 1}');
    await press(page.getByRole('dialog'), 'Report');
    await sees(page.getByRole('region', { name: 'What has changed' }), 'A bed moves south.');
    await api.until(`/incidents/${new URL(page.url()).searchParams.get('id')}`, { status: 'agreed', stateVersion: 2 });
    await soon(toNorth).toBe('1');
  });
});
