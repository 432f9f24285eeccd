import { describe, expect, test } from 'vitest';
import { budgetNeeds, DEADLOCK } from '../harness/scenarios.ts';
import { expectAccessible, lacksChromium, openConsole, openPageAs, press, sees, soon } from './browser.ts';

/** Keeps the title of each notification that the page shows. */
function noteNotifications() {
  window.notified = [];
  window.Notification = class extends Notification {
    constructor(title, options) {
      super(title, options);
      window.notified.push(title);
    }
  };
}

describe.skipIf(lacksChromium)('decisions', () => {
  test('an operator is told, is warned when the world moves, decides, and sends incidents back', async () => {
    const { api, page } = await openConsole({ permissions: ['notifications'] });
    await page.addInitScript(noteNotifications);
    const polled = page.waitForResponse('**/attention');
    await page.goto('/');
    await polled;
    await api.start('a', DEADLOCK);
    await soon(() => page.evaluate('notified')).toEqual(['Simulation: Clinic needs a decision']);
    await page.getByRole('region', { name: 'Waiting for me' }).getByRole('link').click();

    await page.getByRole('radio', { name: 'Plan 1' }).check();
    await page.getByLabel('Reason').fill('The least harm.');
    await expectAccessible(page);
    await api.post('/incidents/a/evidence', budgetNeeds('e', 96));
    await sees(page, 'The world moved while you were reading');
    expect(await page.getByRole('button', { name: /^Decide/ }).isDisabled()).toBe(true);
    await press(page, 'Show the new choice');

    const viewer = await openPageAs(api, 'viewer');
    await viewer.goto(page.url());
    await sees(viewer, 'Only an operator can decide');
    expect(await viewer.getByRole('button', { name: /Report evidence|Pause/ }).count()).toBe(0);

    await page.getByRole('radio', { name: 'Plan 1' }).check();
    await press(page, 'Decide: Plan 1');
    await sees(page, 'Decided by admin');
    await sees(viewer, 'admin decided this while you were reading');
    expect((await api.read('/incidents/a/entries?type=escalation.decided')).entries).toMatchObject([
      { stateVersion: 2, data: { by: 'admin', choice: 'plan-1', reason: 'The least harm.' } },
    ]);

    const waitsAfter = (id, rounds) =>
      api.until(`/incidents/${id}`, { status: 'awaiting-human', rounds: Array(rounds).fill({ outcome: 'escalated' }) });
    const sendBack = async (button, told) => {
      await press(page, button);
      await page.getByLabel('Reason').fill('The outage is over.');
      await press(page, 'Send back');
      await sees(page, told);
    };
    await Promise.all(['b', 'c'].map((id) => api.start(id, DEADLOCK, { status: 'awaiting-human' })));
    await page.goto('/?need=waiting');
    await sendBack('Send b back to renegotiate', '1 incident sent back');
    await Promise.all([waitsAfter('b', 2), waitsAfter('c', 1)]);
    await sendBack('Send all back', '2 incidents sent back');
    await Promise.all([waitsAfter('b', 3), waitsAfter('c', 2)]);
  });
});
