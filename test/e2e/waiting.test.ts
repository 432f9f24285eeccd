import { test } from 'vitest';
import { modelServer } from '../harness/model-server.ts';
import { openMuster } from '../harness/muster.ts';
import { CLINIC } from '../harness/scenarios.ts';
import { expectAccessible, lacksChromium, openConsole, sees } from './browser.ts';

test.skipIf(lacksChromium)('an incident says what it waits for, until that comes', async () => {
  const { api, page } = await openConsole();
  await api.start('i', CLINIC, {}, { agents: 'claude' });
  await page.goto('/');
  await page
    .getByRole('link', { name: /Clinic/ })
    .first()
    .click();
  await sees(page, 'This incident is held up. It waits for a worker that has ANTHROPIC_API_KEY.');
  await expectAccessible(page);

  await openMuster({ env: { ...api.env, ...(await modelServer()).env } });
  await page.getByText('This incident is held up.').waitFor({ state: 'hidden' });
});
