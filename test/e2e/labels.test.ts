import { describe, expect, test } from 'vitest';
import { BARGE, report } from '../domains/ship/barge.ts';
import { SENT } from '../harness/judge.ts';
import { eventually } from '../harness/muster.ts';
import { casesOf, label, labelSample, openEvaluation, policyWith } from '../judge/labelling.ts';
import { expectAccessible, lacksChromium, onFirst, openPageAs, press, sees, soon } from './browser.ts';

describe.skipIf(lacksChromium)('labelling and comparing', () => {
  test('keys label after a run is picked, unsure stays unsure, and a refusal comes into view', async () => {
    const { admin, evaluate, caseFile } = await openEvaluation();
    const policy = policyWith({ sent: SENT, calm: 'panic', polite: 'idiot', brief: 'moreover' });
    const cases = casesOf('c', 2, `${SENT}\n${'And so on.\n'.repeat(30)}`);
    const { run } = await evaluate(caseFile(cases, 'first.jsonl'), '--policy', policy);
    await evaluate(caseFile(cases, 'other.jsonl'), '--policy', policy);
    const page = await openPageAs(admin, 'evaluator');
    await page.setViewportSize({ width: 1280, height: 720 });
    await onFirst(page, '**/labels', (route) => route.fulfill({ status: 422, json: { detail: 'Not this time.' } }));
    await page.goto('/evaluation/label');
    await sees(page, 'no judged output left');
    const picker = page.getByRole('combobox', { name: 'Run', exact: true });
    await picker.focus();
    await picker.selectOption({ index: 2 });
    await sees(page, 'Output 1 of 2');
    for (const key of ['f', 'u', 'a']) await page.keyboard.press(key);
    const pressed = page.getByRole('button', { pressed: true });
    await soon(() => pressed.allTextContents()).toEqual(['fail', 'unsure', 'pass', 'pass']);
    expect(page.url()).toContain('first.jsonl');

    await page.keyboard.press('Enter');
    const refusal = page.getByRole('alert').filter({ hasText: 'Not this time.' });
    await soon(async () => {
      const { y, height } = await refusal.boundingBox();
      return y + height;
    }).toBeLessThanOrEqual(720);
    await page.keyboard.press('Enter');
    await sees(page, 'Output 2 of 2');
    const { criteria } = await admin.read(`/evaluation/overview?labels=blind&${run}`);
    expect(criteria.map(({ agreement }) => agreement)).toMatchObject([
      { caught: 1 },
      null,
      { cleared: 1 },
      { cleared: 1 },
    ]);

    await page.getByRole('group', { name: 'sent' }).getByRole('button', { name: 'fail' }).click();
    await page.keyboard.press('Enter');
    await sees(page, 'You labelled 2 outputs');
  });

  test('the pages show a corrected rate, two evaluators, and every difference between two runs', async () => {
    const { admin, evaluate, caseFile } = await openEvaluation();
    const file = caseFile([...casesOf('bad', 30, 'Go now.'), ...casesOf('ok', 180, 'Go.')]);
    const before = await evaluate(file, '--policy', policyWith({ haste: 'now' }));
    const after = await evaluate(file, '--policy', policyWith({ haste: 'never', added: 'Go' }));
    const page = await openPageAs(admin, 'operator');
    await page.goto(`/evaluation/compare?${before.run}`);
    await sees(page, '30 of 210 pairs · 210 only after');
    const rows = page.getByRole('table', { name: 'Verdicts that differ' }).getByRole('link');
    expect(await rows.count()).toBe(200);
    await press(page, 'Show more');
    await soon(() => rows.count()).toBe(240);
    await sees(page.getByRole('row', { name: /^haste 210/ }), 'Fewer failures, beyond chance');

    const truth = (name) => ({ haste: name.startsWith('bad') ? 'fail' : 'pass' });
    const [[name, id]] = Object.entries(await labelSample(await admin.as('evaluator', 'ana'), before.run, truth, 40));
    await label(await admin.as('evaluator', 'bob'), id, {
      labels: truth(name.startsWith('bad') ? 'ok' : 'bad'),
      blind: true,
    });
    await page.goto(`/evaluation?${after.run}`);
    const { corrected } = (await admin.read(`/evaluation/overview?${after.run}`)).criteria[0];
    expect(corrected.failRate.low).toBeGreaterThan(0);
    const rates = page.getByRole('table', { name: 'Fail rate by criterion' });
    await sees(rates, `${Number((100 * corrected.failRate.value).toFixed(1))}%`);
    await sees(page.getByRole('table', { name: 'Agreement between evaluators' }), 'ana and bob');
    await page.getByRole('button', { name: '1 even split' }).click();
    await expectAccessible(page);
    await page.getByRole('link', { name, exact: true }).click();
    await sees(page, 'evaluators disagree');
  });

  test("a ship's unverified reports are beside the quote, and a filter shows for as long as it applies", async () => {
    const { admin, evaluate, caseFile } = await openEvaluation({
      MUSTER_POLICY: policyWith({ 'states-uncertainty': 'e' }),
    });
    const script = [{ atSeconds: 0, evidence: report('Cook', 'Fire in the hold') }];
    await admin.start('i', { ...BARGE, minutes: 5, script });
    await evaluate(caseFile(casesOf('c', 1, SENT)));
    // In the first round, nobody has yet been to look.
    const { outputId } = await eventually(async () => {
      const { scores } = await admin.read('/evaluation/scores?limit=200');
      return scores.find(({ name }) => name.startsWith('i/1/1/')) ?? expect.fail('No turn is judged yet.');
    });
    const { unverified, turn } = await admin.read(`/evaluation/outputs/${outputId}`);
    expect(unverified).toEqual([expect.stringMatching(/fire/i)]);
    const page = await openPageAs(admin, 'operator');
    await page.goto(`/evaluation/output?id=${outputId}`);
    await sees(page.getByRole('region', { name: /could see/ }), `Unverified ${unverified[0]}`);

    await page.goto('/evaluation/verdicts');
    const agent = page.getByRole('combobox', { name: 'Agent' });
    await agent.selectOption(turn.agent);
    await page.getByRole('combobox', { name: 'Run', exact: true }).selectOption({ index: 1 });
    await sees(page, 'A filter above may be hiding some.');
    expect(await agent.inputValue()).toBe(turn.agent);
    await press(page, 'Clear filters');
    await page.getByRole('link', { name: 'c-0' }).waitFor();
  });
});
