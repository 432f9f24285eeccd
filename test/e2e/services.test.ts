import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratch } from '../harness/files.ts';
import { ADMIN_TOKEN } from '../harness/server.ts';
import { chat, PROMISES, postSpans, request, span } from '../harness/spans.ts';
import { expectAccessible, lacksChromium, openConsole, sees, soon } from './browser.ts';

describe.skipIf(lacksChromium)("other applications' spans", () => {
  test('are listed by service, and lead through their trace to the verdict', async () => {
    const policy = join(scratch({ 'policy.yaml': PROMISES }), 'policy.yaml');
    const { api, page } = await openConsole({ env: { MUSTER_JUDGE: 'rules', MUSTER_POLICY: policy } });
    const agent = { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.conversation.id': 'a', 'muster.round': 1 };
    await postSpans(api, ADMIN_TOKEN, [
      request([span(1, agent, { name: '<b>clerk</b>', parent: 2 }), span(2, chat('I guarantee it.'), { parent: 1 })]),
      request([span(3, {}, { parent: 2 })], 'desk'),
    ]);
    await api.until('/evaluation/overview?source=service:shop', { criteria: [{ fail: 1 }] });

    const listed = () => page.getByRole('table', { name: 'Spans' }).getByRole('rowheader').allInnerTexts();
    await page.goto('/spans');
    await soon(listed).toEqual(['span 3', 'span 2', '<b>clerk</b>']);
    await page.getByLabel('Service').selectOption({ label: 'Muster itself' });
    await sees(page, 'No span matches');
    await page.getByLabel('Service').selectOption({ label: 'shop' });
    await soon(listed).toEqual(['span 2', '<b>clerk</b>']);
    await expectAccessible(page);

    await page.getByRole('link', { name: 'span 2' }).click();
    await sees(page, '3 spans in the trace');
    expect(await page.getByRole('list', { name: 'Waterfall' }).getByRole('listitem').count()).toBe(3);
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Output and verdicts' }).click();
    await sees(page.locator('mark'), 'guarantee');
    await sees(page, 'Where is my order?');
  });
});
