import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { scratch } from '../harness/files.ts';
import {
  expectAccessible,
  lacksChromium,
  openConsole,
  openPage,
  openPageAs,
  openTab,
  press,
  sees,
  soon,
} from './browser.ts';

describe.skipIf(lacksChromium)('reviewing an incident', () => {
  test('explains the wind shift, forks it without, shows the two side by side, and saves a report that needs no server', async () => {
    const { api, page } = await openConsole();
    const { outcome } = await api.start('w', 'wildfire/wind-shift', { status: 'closed' });
    await page.goto('/incident?id=w');
    await openTab(page, 'Review');
    await sees(page.getByRole('list', { name: 'What led to it' }), 'The wind now blows from the south-west');
    await sees(page.getByRole('list', { name: 'The plans that lost' }), 'It breaks the floor of Evacuation');
    await expectAccessible(page);

    await press(page, 'Fork it');
    await page.getByLabel(/^Leave out entry \d+: The wind now blows/).check();
    await press(page, 'Run the fork');
    const burned = page.getByRole('table', { name: 'Outcomes' }).getByRole('row', { name: /burned/i });
    const [{ id }] = (await api.until('/incidents/w/forks', { forks: [{ status: 'closed' }] })).forks;
    const calm = (await api.read(`/incidents/${id}`)).outcome.burned;
    await soon(() => burned.innerText()).toMatch(
      new RegExp(`${outcome.burned} hectares\\s+${calm} hectares\\s+${calm - outcome.burned} hectares`),
    );
    await page.getByRole('slider', { name: 'Simulated time' }).fill('1200');
    const [parent, fork] = ['w', id].map((name) => page.getByRole('region', { name, exact: true }));
    for (const side of [parent, fork]) await sees(side, 'at 0:20:00');
    await sees(parent, 'Wind from the south-west');
    await sees(fork, 'Wind from the west');
    await press(page, 'Repeat both on 20 seeds');
    await sees(page.getByRole('table', { name: 'Repeats' }), /95% interval/);
    await expectAccessible(page);

    await fork.getByRole('link', { name: 'Open it' }).click();
    await sees(page, 'This did not happen.');
    const viewer = await openPageAs(api, 'viewer');
    await viewer.goto('/incident?id=w');
    await soon(() =>
      viewer
        .getByRole('img', { name: 'Map of what all agents know' })
        .evaluate((map) => map.complete && map.naturalWidth),
    ).toBeGreaterThan(0);
    await openTab(viewer, 'Review');
    const [download] = await Promise.all([
      viewer.waitForEvent('download'),
      viewer.getByRole('link', { name: 'Save the report' }).click(),
    ]);
    const file = join(scratch(), download.suggestedFilename());
    await download.saveAs(file);
    await Promise.all([page.close(), viewer.close()]);
    await api.stop();

    const reader = await openPage({ origin: 'null' }, { token: null, baseURL: undefined, offline: true });
    await reader.goto(pathToFileURL(file).href);
    await sees(reader, `${id}, a fork of w after entry 1`);
    expect(await reader.getByRole('img', { name: 'Map' }).count()).toBe(3);
    expect(await reader.evaluate('getComputedStyle(document.body).maxWidth')).toBe('736px');
  });
});
