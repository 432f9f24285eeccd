import { describe, expect, test } from 'vitest';
import { expectAccessible, lacksChromium, openConsole, openPage, openTab, press, sees, soon } from './browser.ts';

describe.skipIf(lacksChromium)('a live exercise', () => {
  test('two people play a ship as its clock runs, and each plan waits for the one in the seat', async () => {
    const { api, page: admin } = await openConsole();
    const signIn = async (name, role) =>
      openPage(api, { token: (await api.post('/tokens', { id: name, name, role })).body.secret });
    const [ana, ben] = [await signIn('Ana', 'participant'), await signIn('Ben', 'operator')];
    await admin.goto('about:blank');

    await ben.goto('/');
    await ben.getByRole('button', { name: 'Start an incident' }).first().click();
    await press(ben, 'Ship');
    await ben.getByLabel('Pace').selectOption('0');
    await ben.getByLabel('Clock').selectOption('0');
    await press(ben, 'Give seats to people');
    await ben.getByLabel('Commander').fill('Ana');
    await press(ben, 'Start');
    await sees(ben, 'The round waits for Ana');
    const path = `/incidents/${new URL(ben.url()).searchParams.get('id')}`;
    const state = () => api.read(`${path}/state`);

    await ana.goto('/');
    await ana.getByRole('link', { name: 'Flood and fire aboard a ferry' }).click();
    await press(ana, 'Disclose');
    await ana.getByRole('button', { name: 'Edit a copy' }).first().click();
    await sees(ana.getByRole('dialog'), 'worst allowed');
    await expectAccessible(ana);
    await press(ana, 'Propose it');
    await sees(ana, 'Propose your own plan');
    await press(ana, 'Take out message 3');
    await expectAccessible(ana);
    expect(await ana.locator('body').innerText()).not.toContain('Flammable stores');
    await press(ana, 'Send and end my turn');

    /** Ana passes until the three agents are of one mind, which commits nothing, and then accepts. */
    async function playUntilSettled() {
      for (let played = '1/1'; ; ) {
        let turn;
        await soon(async () => {
          const summary = await api.read(path);
          turn = summary.seats[0].turn;
          return turn ? !turn.ended && `${turn.round}/${turn.exchange}` !== played : summary.status === 'agreed';
        }).toBe(true);
        if (!turn) return;
        played = `${turn.round}/${turn.exchange}`;
        await sees(ana, `Round ${turn.round}, exchange ${turn.exchange} of`);
        const ready = ana
          .getByRole('article')
          .filter({ hasText: /accepted by [^,·]+, [^,·]+ and /, hasNotText: 'You cannot accept it' });
        if ((await ready.count()) === 0) await press(ana, 'Pass this turn');
        else {
          expect((await state()).plan).toBeNull();
          await press(ready.first(), 'Accept');
          await press(ana, 'Send and end my turn');
        }
      }
    }
    const clock = ben.getByRole('region', { name: 'Clock' });
    const water = async () => (await state()).picture.now.rooms.reduce((sum, room) => sum + room.tonnes, 0);
    await playUntilSettled();
    expect(await water()).toBe(0);
    await clock.getByLabel('Speed of the clock').selectOption('60');
    await press(clock, 'Run the clock');
    await soon(async () => {
      await playUntilSettled();
      return water();
    }).toBeGreaterThan(0);
    await press(clock, 'Stop the clock');
    await api.until(path, { speed: 0 });
    await playUntilSettled();

    const before = (await state()).stateVersion;
    await openTab(ben, 'Reports');
    await ben.getByLabel('Say to the dispatcher').fill("There's a fire in the wheelhouse, nobody is hurt");
    await press(ben, 'Send');
    await sees(ben.getByRole('log', { name: 'Conversation' }), 'Shall I file that?');
    await press(ben, 'Yes');
    await api.until(path, { stateVersion: before + 1, plan: null });
    await playUntilSettled();

    const { entries } = await api.read(`${path}/entries?type=plan.committed,state.bumped&limit=500`);
    expect(entries.find(({ stateVersion }) => stateVersion === before + 1).data).toMatchObject({
      by: 'Ben',
      evidence: { kind: 'report' },
    });
    const commits = entries.filter(({ type }) => type === 'plan.committed');
    expect(commits.at(-1).stateVersion).toBeGreaterThan(before);
    expect(commits.every(({ data }) => data.acceptedBy.includes('commander'))).toBe(true);
    await openTab(ben, 'Timeline');
    await sees(ben, 'Ana (Commander)');
    await openTab(ben, 'Record');
    await sees(ben, /Verified\. \d+ entries checked/);
    expect(await api.read(`${path}/verification`)).toMatchObject({ valid: true, forecasts: 'reproduced' });
  });
});
