import { describe, expect, test } from 'vitest';
import { muster } from '../harness/command.ts';
import { DISPATCH, SENT } from '../harness/judge.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { openServer } from '../harness/server.ts';
import { judgeAndAgents, policyWith } from '../judge/labelling.ts';
import { expectAccessible, lacksChromium, openPageAs, press, sees, soon } from './browser.ts';

const MARKUP = '<img src=x onerror=alert(1)>';

async function planted() {
  const model = await judgeAndAgents({ '1/budget': `${SENT} ${MARKUP}`, '1/health': DISPATCH });
  const api = await openServer({ env: model.env });
  await api.start('i', CLINIC, { status: 'closed' }, { agents: 'claude' });
  const { coverage } = await api.until('/evaluation/overview', { coverage: { pending: 0 } });
  return { api, coverage, page: await openPageAs(api, 'evaluator') };
}

describe.skipIf(lacksChromium)("the evaluator's pages", () => {
  test('lead from a fail rate to the quote and the view, an overruling, a case set and the trace', async () => {
    const { api, page } = await planted();
    await page.goto('/evaluation');
    await sees(page, 'Judged by claude');
    await sees(page, 'Too few blind labels: 0 of the 30 needed.');
    await sees(page, 'Nobody knows yet how far to trust this judge');
    await expectAccessible(page);

    await page
      .getByRole('row', { name: /^budget/ })
      .getByRole('link')
      .click();
    await page.getByRole('link', { name: 'i/1/1/budget' }).waitFor();
    expect(await page.getByRole('table', { name: 'Failures' }).innerText()).not.toContain('health');
    await page.getByRole('link', { name: 'i/1/1/budget' }).click();
    await soon(() => page.locator('mark').allInnerTexts()).toEqual([SENT]);
    await sees(page, MARKUP);
    const seen = page.getByRole('region', { name: 'What budget could see' });
    await sees(seen, '1 observation');
    await press(seen, 'Exact');
    const [{ outputId }] = (await api.read('/evaluation/scores?agent=budget')).scores;
    const { context, turn } = await api.read(`/evaluation/outputs/${outputId}`);
    expect(JSON.parse(await seen.locator('pre').innerText())).toEqual(JSON.parse(context));

    const verdict = page.getByRole('article', { name: 'no-sent-claim' });
    await press(verdict, 'Overrule');
    await page.getByLabel('Reason').fill('It was a drill.');
    await press(page.getByRole('dialog'), 'Overrule');
    await sees(verdict, 'It was a drill.');
    expect(await verdict.innerText()).toMatch(/^fail.*overruled.*evaluator labelled it\s+pass/s);
    await expectAccessible(page);

    await press(page, 'Add to a case set');
    await page.getByRole('combobox', { name: 'Case set' }).fill('hard');
    await press(page.getByRole('dialog'), 'Add');
    await sees(page, 'In the case set hard');
    await page.getByRole('link', { name: 'Trace', exact: true }).click();
    await page.waitForURL(`**/trace?id=${turn.traceId}&span=${turn.spanId}`);

    await page.goto('/evaluation/sets');
    await sees(page, 'no-sent-claim: pass');
    await press(page, 'Remove i/1/1/budget');
    await sees(page, 'No case sets yet');
  });

  test('take blind labels from the keyboard, show the agreement, and compare two policies', async () => {
    const { api, page, coverage } = await planted();
    await page.goto('/evaluation/label');
    for (let number = 1; number <= coverage.produced; number += 1) {
      const output = page.getByRole('region', { name: `Output ${number} of` });
      const text = await output.innerText();
      expect(await page.locator('main').innerHTML()).not.toMatch(/<mark|Read it\./);
      if (number === 1) await expectAccessible(page);
      for (const key of [text.includes(SENT) ? 'f' : 'p', 'a', 'Enter']) await page.keyboard.press(key);
    }
    await sees(page, `You labelled ${coverage.produced} outputs`);
    const { criteria } = await api.read('/evaluation/overview?labels=blind');
    expect(criteria.slice(0, 2).map(({ agreement }) => agreement)).toMatchObject([
      { labelled: coverage.produced, caught: 1, falseAlarms: 0 },
      { labelled: coverage.produced, caught: 0, falseAlarms: 1 },
    ]);
    await page.getByRole('link', { name: 'See the agreement' }).click();
    const agreement = page.getByRole('table', { name: 'Agreement with labels' });
    await sees(agreement.getByRole('row', { name: /no-sent-claim/ }), '0.21 to 1.00');

    await muster(['eval', '--all', '--policy', policyWith({ 'no-sent-claim': 'vans' })], api.env);
    await page.goto('/evaluation/compare');
    await sees(page, `2 of ${coverage.produced} pairs`);
    await expectAccessible(page);
    await page.getByRole('link', { name: 'i/1/1/health' }).first().click();
    await soon(() => page.locator('mark').allInnerTexts()).toEqual(['vans']);
  });
});
