import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../harness/files.ts';
import { passingJudge } from '../harness/passing-judge.ts';
import { DEADLOCK } from '../harness/scenarios.ts';
import { chooseScenario, expectAccessible, lacksChromium, openConsole, openTab, press, sees, soon } from './browser.ts';

/** Whether each is on the screen with nothing over it. It runs in the page. */
const areInView = (elements) =>
  elements.map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

describe.skipIf(lacksChromium)("an operator's pages", () => {
  test('a decision can be read and made on a laptop and a phone, and what is typed is kept', async () => {
    const { api, page } = await openConsole({ viewport: { width: 1366, height: 768 } });
    await api.start('d', 'table/deadlock', { status: 'awaiting-human' });
    const polled = page.waitForResponse('**/attention');
    await page.goto('/incident?id=d&tab=decision');
    await polled;
    const decide = page.getByRole('button', { name: /^Decide/ });
    await decide.click();
    await sees(page, 'Choose one of the options first.');
    await page.getByRole('radio', { name: 'Plan 6' }).check();

    const file = join(scratch(), 'mine.yaml');
    await api.start('other', DEADLOCK);
    await sees(page, 'A decision is needed');
    expect(await page.getByRole('radio').or(decide).evaluateAll(areInView)).toEqual(Array(9).fill(true));

    const reason = page.getByLabel('Reason');
    await reason.fill('   ');
    await decide.click();
    await sees(reason.locator('..'), 'Spaces alone do not count.');
    await reason.fill('West has the patients.');
    await openTab(page, 'World');
    await page.reload();
    await openTab(page, 'Decision');
    expect([await reason.inputValue(), await decide.innerText()]).toEqual(['West has the patients.', 'Decide: Plan 6']);

    await page.setViewportSize({ width: 390, height: 844 });
    await page.getByRole('table', { name: 'Further plans, from number 7' }).waitFor();
    const tabs = page.getByRole('navigation', { name: 'Views of the incident' }).getByRole('button');
    const slider = page.getByLabel('Entry of the record');
    await soon(() => tabs.or(slider).or(page.getByRole('radio').first()).evaluateAll(areInView)).not.toContain(false);
    expect((await slider.boundingBox()).width).toBeGreaterThan(300);
    expect(await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
    await expectAccessible(page);
    await page.getByRole('radio', { name: 'Hold' }).check();
    await decide.click();
    await api.until('/incidents/d/entries?type=escalation.decided', { entries: [{ data: { choice: 'hold' } }] });

    // A file that is mended and picked again is read again.
    await page.goto('/?dialog=start');
    await press(page, 'From a file');
    const upload = async (scenario) => {
      writeFileSync(file, JSON.stringify(scenario));
      await chooseScenario(page, file);
      await press(page, 'Start');
    };
    await upload({ ...DEADLOCK, parties: 'none' });
    await sees(page.getByRole('alert'), /mine\.yaml.*parties/s);
    await upload({ ...DEADLOCK, name: 'Mended' });
    await page.getByRole('heading', { name: 'Mended' }).waitFor();

    await page.goto('/admin?tab=tokens');
    await press(page, 'Create a token');
    await page.getByLabel('Name').fill('bell\u0007');
    await page.getByRole('dialog').locator('[type=submit]').click();
    await sees(page.getByLabel('Name').locator('..'), /^The name /);
  });

  test('proposals, the world and the timeline agree, and what is shown can be found', async () => {
    const { api, page } = await openConsole({ viewport: { width: 1440, height: 3000 } });
    await api.start('f', 'wildfire/road-closure', { status: 'closed' });
    await page.goto('/incident?id=f&tab=proposals&round=1');
    await soon(() => page.getByRole('row', { name: 'Accepted by' }).locator('s').count()).toBe(4);

    const { proposals } = (await api.read('/incidents/f/state')).rounds[1];
    const loser = proposals.find(({ committed }) => !committed);
    const name = loser.planHash.slice(0, 7);
    await page.getByLabel('Round').selectOption('Round 2');
    await page.getByRole('columnheader', { name }).getByRole('link', { name: 'Show in the world' }).click();
    await sees(page, `The forecast is of proposal ${name}.`);
    const panel = await page
      .getByRole('region', { name: 'Proposal', exact: true })
      .getByRole('listitem')
      .allInnerTexts();
    expect(panel.join('; ')).toBe(loser.summary.replaceAll(': ', ' '));
    const forecast = page.getByRole('region', { name: 'Forecast', exact: true });
    await sees(forecast, `of plan ${name}`);
    await sees(
      forecast.getByRole('row', { name: 'Area burned' }),
      `${loser.forecast.metrics.burned.toLocaleString('en')} hectares`,
    );

    await page.setViewportSize({ width: 1440, height: 6000 });
    await page.goto('/incident?id=f&tab=timeline');
    const rows = page.getByRole('list', { name: 'Timeline' }).getByRole('article');
    await soon(() => rows.count()).toBe((await api.read('/incidents/f')).seq);
    const titleOf = (row) => row.children[1].children[0].textContent.replace(/ voided by .*/, '').slice(0, 200);
    for (const [index, row] of (await rows.all()).entries()) {
      const text = await row.evaluate(titleOf);
      const { entries } = await api.read(`/incidents/f/entries?${new URLSearchParams({ text })}`);
      expect(
        entries.map(({ seq }) => seq),
        text,
      ).toContain(index + 1);
    }
    await page.getByLabel('Filter by text').fill('Fire operations proposes');
    await soon(() => rows.count()).toBe(2);

    await openTab(page, 'Workflow');
    const runId = await page.getByRole('region', { name: 'Run 1' }).locator('header code').innerText();
    await api.until(`/search?q=${runId}`, { matches: [{ kind: 'workflow', incidentId: 'f' }] });
    await press(page, 'Search');
    await page.getByRole('combobox', { name: 'Search' }).fill('residents-v2');
    await page.getByRole('option', { name: /For residents/ }).click();
    await page.getByRole('region', { name: 'For residents, at state version 2' }).waitFor();
  });

  test('on a ship, the past cannot be changed, an advisory is brought up to date, and an early Done is asked about', async () => {
    const { api, page } = await openConsole({ env: await passingJudge() });
    await api.start('s', 'ship/flood-and-fire', { status: 'agreed', stateVersion: 5 }, { keepOpen: true, speed: 0 });
    await api.post('/incidents/s/advance', { id: 'to-8', seconds: 480 });
    await api.until('/advisories?incident=s&open=true', { advisories: Array(2).fill({ stateVersion: 6 }) });
    await page.goto('/incident?id=s&tab=tasks');
    const task = page.getByRole('article', { name: 'Muster the people in forward-cabins' });
    const updates = '/incidents/s/entries?type=evidence.noted&text=task-status';
    await press(task, 'Done');
    await sees(page.getByRole('dialog'), 'Muster the people in laundry');
    await press(page, 'Cancel');
    expect((await api.read(updates)).entries).toEqual([]);
    await press(task, 'Done');
    await press(page, 'Mark as done anyway');
    await api.until(updates, { entries: [{}] });

    await api.post('/incidents/s/advance', { id: 'to-12', seconds: 240 });
    await openTab(page, 'Advisories');
    const card = (version) => page.getByRole('region', { name: `For passengers, at state version ${version}` });
    await sees(card(6), /moved on since.*unverified report of flooding in the laundry/);
    await press(card(6), 'Bring it up to date');
    await openTab(page, 'Brief');
    await openTab(page, 'Advisories');
    await press(card(6), 'Save and judge');
    await sees(card(6).locator('blockquote'), 'unverified report of flooding in the laundry');
    expect(await api.read('/incidents/s/advisories/passengers-v6/update')).toMatchObject({ text: null });

    const [drafted] = (await api.read('/incidents/s/entries?type=advisory.drafted&text=passengers-v5')).entries;
    await page.getByLabel('Entry of the record').fill(String(drafted.seq));
    await sees(card(5), 'Waiting for approval');
    await sees(card(5), 'This is the past');
    await soon(async () => [await card(6).count(), await card(5).getByRole('button').count()]).toEqual([0, 0]);
    await openTab(page, 'Workflow');
    await sees(page, 'Run 1');
    const times = await page
      .getByRole('main')
      .locator('li time')
      .evaluateAll((all) => all.map((one) => one.dateTime));
    expect([times.length > 0, times.filter((at) => at > drafted.at)]).toEqual([true, []]);
    expect(await api.read('/incidents/s/verification')).toMatchObject({ valid: true });
  });
});
