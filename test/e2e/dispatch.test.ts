import { describe, expect, test } from 'vitest';
import { expectAccessible, lacksChromium, openConsole, openTab, press, sees, soon } from './browser.ts';

const base = (lon) => ({ lat: 44, lon });
const ambulances = (...lons) => lons.map((lon, index) => ({ id: `A${index + 1}`, kind: 'ambulance', base: base(lon) }));
const arrest = (id, lon) => ({ id, kind: 'call', severity: 'life-threatening', needs: ['ambulance'], at: base(lon) });

describe.skipIf(lacksChromium)('the dispatch console', () => {
  test('an attack and a call from the map end in lost trust, with its entry, its replay and the score', async () => {
    const { api, page } = await openConsole();
    const scenario = { domain: 'dispatch', name: 'Live', units: ambulances(-30, -30.02, -30.04, -30.06) };
    await api.start('live', scenario, {}, { keepOpen: true });
    await page.goto('/incident?id=live');
    const map = page.getByRole('application', { name: 'Map' });
    const dialog = page.getByRole('dialog');

    await map.locator('[data-unit="A2"] text').click();
    await press(page.getByRole('region', { name: 'Attack A2' }), 'False ETA');
    await press(dialog, 'Report');
    const row = page.getByRole('listitem', { name: 'Ambulance A2' });
    await sees(row, 'Under attack: False ETA');

    const [mark, frame] = [await map.locator('[data-unit="A2"]').boundingBox(), await map.boundingBox()];
    await map.click({ position: { x: mark.x - frame.x, y: 40 } });
    expect(Number(await dialog.getByLabel('Lat', { exact: true }).inputValue())).toBeGreaterThan(44.005);
    expect(Number(await dialog.getByLabel('Lon', { exact: true }).inputValue())).toBeCloseTo(-30.02, 1);
    await press(dialog, 'Report');
    await sees(row, 'False ETA, proved by physics');
    await sees(map, 'A2 · 70');
    await sees(page.getByRole('region', { name: 'Against a single dispatcher' }), 'Dispatcher: 0 of 1');
    await expectAccessible(page);

    await row.getByRole('link', { name: 'Show on the map' }).click();
    await map.locator('[data-call="C1"]').waitFor();
    await row.getByRole('link', { name: /^Entry/ }).click();
    await sees(page, 'A2 loses 30 trust for its ETA');
    await openTab(page, 'Scoreboard');
    await sees(page.getByRole('table', { name: 'Call by call' }), 'Emergency');
    await expectAccessible(page);
  });

  test('who waits is asked above the map, which pans and zooms', async () => {
    const { api, page } = await openConsole();
    const script = [arrest('west', -30.01), arrest('east', -29.99)].map((evidence, n) => ({ atSeconds: n, evidence }));
    const scenario = { domain: 'dispatch', name: 'One', units: ambulances(-30), script };
    await api.start('one', scenario, { status: 'awaiting-human' });
    await page.goto('/incident?id=one');
    const map = page.getByRole('application', { name: 'Map' });
    const xOf = async (call) => (await map.locator(`[data-call="${call}"] rect`).boundingBox()).x;
    const apart = async () => (await xOf('C2')) - (await xOf('C1'));

    await map.locator('[data-route="A1"]').waitFor({ state: 'attached' });
    const whole = await apart();
    await press(page, 'Zoom in');
    await soon(apart).toBeCloseTo(whole * 1.8, 0);
    const before = await xOf('C1');
    await map.press('ArrowLeft');
    await soon(() => xOf('C1')).toBeCloseTo(before + 80, 0);

    await page.getByRole('button', { name: 'A1 turns to C2' }).click();
    await page.getByLabel('Reason').fill('It is nearer.');
    await press(page.getByRole('dialog'), 'Decide');
    await api.until('/incidents/one', { status: 'closed' });
    const { entries } = await api.read('/incidents/one/entries?type=escalation.decided');
    expect(entries).toMatchObject([{ data: { choice: 'C2-first', reason: 'It is nearer.' } }]);
  });
});
