import { describe, expect, test } from 'vitest';
import { gate } from '../harness/gate.ts';
import { callTools, fail, modelServer } from '../harness/model-server.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { expectAccessible, lacksChromium, openConsole, openTab, press, sees, soon } from './browser.ts';

const follow = (within, name) => within.getByRole('link', { name, exact: true }).first().click();

describe.skipIf(lacksChromium)('workflow history, traces and health', () => {
  test('history reads in words across continue-as-new, and says when retention has taken it', async () => {
    const { api, page } = await openConsole();
    await api.start('a', { ...DEADLOCK, limits: { historyEvents: 30 } }, { status: 'awaiting-human' });
    await api.post('/incidents/a/evidence', budgetNeeds('e', 96));
    await api.until('/incidents/a', { status: 'awaiting-human', stateVersion: 2 });
    const decision = { id: 'd', escalationId: 'escalation-2', stateVersion: 2, choice: 'hold', reason: 'Safest.' };
    await api.post('/incidents/a/decisions', decision);
    await page.goto('/incident?id=a&tab=workflow');
    for (const text of ['continued as new', 'admin chose hold for escalation-2.', 'Set a timer'])
      await sees(page, text);
    const signal = page.getByRole('listitem').filter({ hasText: 'admin reported the evidence e.' });
    await signal.getByRole('button', { name: 'Raw event' }).click();
    await sees(signal, 'workflowExecutionSignaledEventAttributes');

    // Deleting a run is what retention does.
    const { workflowId } = await api.read('/incidents/a/history?round=1');
    await api.temporal.use(({ client }) =>
      client.workflowService.deleteWorkflowExecution({ namespace: 'default', workflowExecution: { workflowId } }),
    );
    await api.until('/incidents/a/history?round=1', { retained: false });
    await follow(page, 'Open round 1');
    await sees(page, 'Temporal no longer has this history');
    await follow(page, 'Read the record on the timeline');
    await sees(page, 'The incident closed');
  });

  test("a model's failure leads from what is pending, a turn and the health page to its span, and back", async () => {
    const [model, held] = [await modelServer(), gate()];
    model.script.push(fail(529), () => held.wait().then(() => callTools(['ask_the_oracle', { topic: 'rain' }])));
    const { api, page } = await openConsole({ env: model.env });
    await api.start('a', { ...CLINIC, agents: { health: { kind: 'claude' } } }, { rounds: [{}] });
    await page.goto('/incident?id=a&tab=workflow&round=1');
    await sees(page.getByRole('region', { name: 'Pending now' }), /Attempt 1 .* failed \(unavailable\).*529/);
    await expectAccessible(page);
    // The tab's last reading before the incident closes is of a round that still runs.
    const json = await api.read('/incidents/a/history?round=1');
    await page.route(/\/history\?/, (route) => route.fulfill({ json }));
    held.open();
    await sees(page, /^Closed$/);
    await page.unrouteAll({ behavior: 'wait' });
    await sees(page.getByRole('region', { name: 'Run 1' }), /Attempt \d .* succeeded/);

    await api.until('/incidents/a', { status: 'closed' });
    const [{ seq }] = (await api.read('/incidents/a/turns/1/1/health')).entries;
    await openTab(page, 'Timeline');
    await page.getByLabel('Filter by agent').selectOption('health');
    await follow(page.getByRole('article', { name: `Entry ${seq}`, exact: true }), 'Trace');
    await sees(page, 'Simulation · Claude agents');
    const waterfall = page.getByRole('list', { name: 'Waterfall' });
    await sees(waterfall, /^chat claude.* failed/);
    const first = page.getByRole('region', { name: 'Step 1' });
    for (const text of ['Everyone knows this of the world', 'Tool call: ask_the_oracle', /^rain$/, 'There is no tool'])
      await sees(first, text);
    await sees(page.getByRole('region', { name: 'Step 2' }), /^PROPOSE$/);
    await expectAccessible(page);
    await press(page, 'Whole trace');
    await sees(waterfall, 'invoke_agent budget');
    await follow(page, 'Back to the timeline');
    await page.locator(`article[aria-current=true][aria-label="Entry ${seq}"]`).waitFor();

    await follow(page, 'Health');
    for (const [by, key] of [
      ['error class', 'unavailable'],
      ['activity', 'takeStep'],
      ['agent', 'health'],
    ]) {
      const row = page.getByRole('table', { name: `Failures by ${by}` }).getByRole('row', { name: key });
      await sees(row, /^1$/);
    }
    await sees(page.getByRole('region', { name: 'Model latency' }), `${model.requests.length} calls`);
    await sees(page.getByRole('region', { name: 'Workers' }), 'Alive');
    await expectAccessible(page);
    const spans = () => page.getByRole('table', { name: 'Spans' }).getByRole('rowheader').allInnerTexts();
    await follow(page.getByRole('region', { name: 'Tokens and cost' }), 'Spans');
    await soon(spans).toEqual(model.requests.map(() => expect.stringMatching(/^chat /)));
    await page.getByLabel('Order').selectOption('Costliest first');
    await sees(page.getByRole('table', { name: 'Spans' }).getByRole('row').nth(1), /^\$0\.0*[1-9]/);
    await follow(page, 'Health');
    await follow(page, 'unavailable');
    await soon(spans).toEqual([expect.stringMatching(/^chat /)]);
    await page.goBack();
    await follow(page, 'takeStep');
    await soon(spans).toEqual(['RunActivity:takeStep']);
    await expectAccessible(page);
    await page.getByLabel('Agent id').fill('budget');
    await sees(page, 'No span matches');
    await page.getByLabel('Agent id').fill('health');
    await follow(page, 'RunActivity:takeStep');
    await sees(page.getByRole('region', { name: 'RunActivity:takeStep' }), '529');
  });
});
