import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { gate } from '../harness/gate.ts';
import { fail, modelServer } from '../harness/model-server.ts';
import { budgetNeeds, CLINIC, DEADLOCK } from '../harness/scenarios.ts';
import { chooseScenario, expectAccessible, lacksChromium, openConsole, press, sees, soon } from './browser.ts';

describe.skipIf(lacksChromium)('the list of incidents', () => {
  test('groups them by need, and the keyboard finds one by any id', async () => {
    const [model, held] = [await modelServer(), gate()];
    const { api, page } = await openConsole({ env: model.env });
    await page.goto('/');
    await sees(page, 'No incidents yet');

    const asking = { ...CLINIC, agents: { health: { kind: 'claude' } } };
    model.script.push(fail(529));
    model.respond = held.wait;
    await api.start('shaky', asking);
    await soon(() => model.requests.length).toBe(2);
    await api.start('talking', asking);
    await Promise.all([
      api.start('stalled', { ...DEADLOCK, name: 'Generator' }, { status: 'awaiting-human' }),
      api.start('settled', CLINIC, { status: 'agreed' }, { keepOpen: true }),
      api.start('over', CLINIC, { status: 'closed' }),
    ]);
    const needs = {
      'Waiting for me': 'stalled',
      Retrying: 'shaky',
      Negotiating: 'talking',
      Settled: 'settled',
      Closed: 'over',
    };
    for (const [name, id] of Object.entries(needs)) await sees(page.getByRole('region', { name }), id);
    await expectAccessible(page);
    held.open();

    await page.keyboard.press('j');
    await page.keyboard.press('Enter');
    await page.waitForURL('/incident?id=stalled&tab=decision');

    await api.post('/incidents/settled/evidence', budgetNeeds('cheaper-fuel', 40));
    const { plan } = await api.until('/incidents/settled/state', { stateVersion: 2, status: 'agreed' });
    const { traceId, spanId } = await api.until('/incidents/over/turns/1/1/budget', { spanId: expect.any(String) });
    const { workflowId } = await api.read('/incidents/over/history?round=1');
    for (const [query, kind, shown] of [
      ['cheaper-fuel', 'Evidence', 'Evidence cheaper-fuel, from admin'],
      [traceId, 'Trace', 'invoke_workflow round'],
      ['gener', 'Incident', 'Deals against each party’s threshold'],
      [spanId, 'Span', 'Turn of budget in round 1'],
      [plan.planHash.slice(0, 7), 'Plan', 'All must accept'],
      [workflowId, 'Workflow', workflowId],
    ]) {
      await page.keyboard.press('/');
      await page.getByRole('combobox', { name: 'Search' }).fill(query);
      await sees(page.getByRole('option').first(), new RegExp(`^${kind}$`));
      await page.keyboard.press('Enter');
      await page.getByRole('dialog', { name: 'Search' }).waitFor({ state: 'detached' });
      await sees(page.getByRole('main'), shown);
    }
  });

  test('starts one from a preset or a file, and pauses, steps and resumes it', async () => {
    const held = gate();
    const model = await modelServer(held.wait);
    const { api, page } = await openConsole({ env: model.env });
    await page.goto('/');
    await page.getByRole('button', { name: 'Start an incident' }).first().click();
    await press(page, 'Table');
    await page.getByRole('radio', { name: 'table/deadlock' }).check();
    await page.getByLabel('Pace').selectOption('Full speed');
    await expectAccessible(page);
    await press(page, 'Start');
    await sees(page, 'Waiting for a person');

    const upload = async (scenario) => {
      const buffer = Buffer.from(`\uFEFF${stringify(scenario)}`, 'utf16le');
      await chooseScenario(page, { name: 'mine.yaml', mimeType: 'text/yaml', buffer });
      await press(page, 'Start');
    };
    await page.goto('/?dialog=start');
    await press(page, 'From a file');
    await page.getByLabel('Pace').selectOption('Full speed');
    await page.getByLabel('Agents').selectOption('Claude');
    await upload({ ...DEADLOCK, parties: 'none' });
    await sees(page.getByRole('alert'), /mine\.yaml.*parties/s);
    await upload(DEADLOCK);
    await sees(page, 'Simulation · Claude agents');

    const id = new URL(page.url()).searchParams.get('id');
    const exchanges = async () => (await api.read(`/incidents/${id}/entries?type=exchange.ended`)).entries.length;
    await soon(() => model.requests.length).toBeGreaterThan(0);
    await press(page, 'Pause');
    await sees(page, 'Paused');
    await soon(async () => JSON.stringify(await api.read(`/incidents/${id}/history?round=1`))).toMatch(/Signaled/);
    held.open();
    await soon(exchanges).toBe(1);
    await press(page, 'Step');
    await soon(exchanges).toBe(2);
    expect(await api.read(`/incidents/${id}`)).toMatchObject({ paused: true });
    await press(page, 'Resume');
    await sees(page, 'Waiting for a person');
  });
});
