import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, inject, test } from 'vitest';
import { packagePath } from '../../files/package-path.ts';
import { scratch } from '../harness/files.ts';
import { ADMIN_TOKEN, clientFor, launchServer } from '../harness/server.ts';
import { expectAccessible, lacksChromium, onFirst, openConsole, openPage, openTab, press, sees } from './browser.ts';

describe.skipIf(lacksChromium)('the world of an incident', () => {
  test('a wildfire has a map and cards, and takes evidence from the map and the form, once each', async () => {
    const { api, page } = await openConsole();
    await api.start('fire', 'wildfire/normal', { rounds: [{ round: 1 }] }, { keepOpen: true, paceMs: 60_000 });
    // The server takes the first report, but its answer is lost, so the operator sends it again.
    await onFirst(page, '**/evidence', (route) => route.fetch().then(() => route.abort()));
    await page.goto('/incident?id=fire');
    await sees(page, 'Simulation · rule-based agents');
    const card = page.getByRole('article', { name: 'Logistics' });
    expect(await card.innerText()).toMatch(/Undecided.*Keep to routes that work.*Private/s);
    await expectAccessible(page);

    await page.getByRole('button', { name: 'school-road: open' }).press('Enter');
    await press(page, 'Report');
    await sees(page.getByRole('alert'), 'The server does not answer');
    await press(page, 'Report');
    await sees(page, 'That made state version 2');
    await page.getByRole('button', { name: 'school-road: closed' }).waitFor();

    await press(page, 'Report evidence');
    await page.getByLabel('What happened').selectOption('Wind shift');
    await page.getByLabel('From').selectOption('north');
    await page.getByLabel('Kph').fill('45');
    await expectAccessible(page);
    await press(page, 'Report');
    await sees(page, 'That made state version 3');
    await sees(page, 'Wind from the north, 45 km/h');
    const { entries } = await api.read('/incidents/fire/entries?type=state.bumped,evidence.noted,evidence.rejected');
    expect(entries.map(({ data }) => data.evidence.kind)).toEqual(['road-closed', 'wind-shift']);
    expect((await api.read('/incidents/fire')).rounds[0].outcome).toBe('voided');

    await press(page, 'Side by side');
    await page.waitForURL(/map=beside/);
    await page.reload();
    await sees(page, 'What has happened by minute 0');
    await sees(page, 'Forecast for minute 120');
  });

  test("the command's link opens on the running demo, and the tutorial's domain is usable with no view of its own", async () => {
    const tutorial = readFileSync(packagePath('docs', 'your-own-domain.md'), 'utf8');
    const sdk = `'${pathToFileURL(packagePath('dist', 'sdk', 'index.js'))}'`;
    const blocks = [...tutorial.matchAll(/^```\w+ title="([^"]+)"\n(.*?)^```/gms)];
    const files = Object.fromEntries(blocks.map(([, name, code]) => [name, code.replace("'muster'", sdk)]));
    const folder = scratch(files);
    const env = {
      MUSTER_DATA: join(folder, 'data'),
      MUSTER_CONFIG: join(folder, 'muster.config.mjs'),
      MUSTER_ADMIN_TOKEN: ADMIN_TOKEN,
      TEMPORAL_ADDRESS: inject('temporalAddress'),
    };
    const server = await launchServer(env, ['--demo']);
    const page = await openPage(server, { token: null });
    await page.goto(server.link);
    await sees(page.getByRole('heading', { level: 1 }), 'Fire above Millbrook');
    await sees(page.getByRole('region', { name: 'Clock' }), 'of 2:00:00');
    expect(await page.getByLabel('Speed of the clock').inputValue()).toBe('15');

    const options = { file: { name: 'night.yaml', text: files['night.yaml'] }, keepOpen: true };
    await clientFor(server.origin).start('night', undefined, { status: 'agreed', stateVersion: 2 }, options);
    await page.goto('/incident?id=night');
    const surgeryIn = (name) => page.getByRole('region', { name }).getByRole('row', { name: 'surgery' }).innerText();
    expect(await surgeryIn('The world as it is')).toMatch(/surgery\s+15\s+12/);
    expect(await surgeryIn('What all agents know')).toMatch(/surgery\s+15$/);
    await press(page, 'Report evidence');
    await page.getByLabel('Supply').fill('20');
    await press(page, 'Report');
    await sees(page, 'The supply is now 20 cylinders. That made state version 3');
    await openTab(page, 'Decision');
    await sees(page.getByRole('table', { name: 'Trade-off' }), 'Oxygen for children');
  });
});
