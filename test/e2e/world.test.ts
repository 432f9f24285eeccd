import { describe, expect, test } from 'vitest';
import { expectAccessible, lacksChromium, openConsole, press, sees } from './browser.ts';

describe.skipIf(lacksChromium)('the world of an incident', () => {
  test('a wildfire has a map, and a card for each agent', async () => {
    const { api, page } = await openConsole();
    await api.start('fire', 'wildfire/road-closure', { status: 'agreed', stateVersion: 2 }, { keepOpen: true });
    await page.goto('/incident?id=fire');

    await sees(page, 'Simulation · rule-based agents');
    await page.getByRole('button', { name: 'pine-road: closed' }).waitFor();
    await sees(page, 'Wind from the west, 25 km/h');
    expect(await page.getByRole('article', { name: 'Logistics' }).innerText()).toMatch(
      /Disclosed creek-bridge is blocked/,
    );
    await expectAccessible(page);

    await press(page, 'Side by side');
    await sees(page, 'Forecast for minute 120');
  });
});
