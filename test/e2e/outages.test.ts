import { expect, test } from 'vitest';
import { launch } from '../harness/command.ts';
import { openServer } from '../harness/server.ts';
import { temporalLine } from '../harness/temporal-line.ts';
import { expectAccessible, lacksChromium, openPage, sees } from './browser.ts';

test.skipIf(lacksChromium)('every page shows that a worker or Temporal has gone, and recovers by itself', async () => {
  const line = await temporalLine();
  await line.mend();
  const api = await openServer({ env: { TEMPORAL_ADDRESS: line.address } });
  const worker = launch(['worker'], api.env);
  const page = await openPage(api);
  await page.goto('/memory');
  await api.until('/health', { temporal: { problem: null, workers: [{}, {}] } });

  worker.child.kill('SIGKILL');
  await worker.done;
  const killedAt = Date.now();
  await sees(page, new RegExp(`Outage. The worker ${worker.child.pid}@.* has stopped answering.`));
  const { silentWorkers } = (await api.until('/health', { temporal: { workers: [{}], silentWorkers: [{}] } })).temporal;
  expect(Date.parse(silentWorkers[0].lastPolledAt)).toBeLessThanOrEqual(killedAt);
  await page.getByRole('link', { name: 'Health' }).click();
  await sees(page.getByRole('row', { name: `${worker.child.pid}@` }), 'Silent');
  await expectAccessible(page);

  await openServer({ env: api.env });
  await page.getByText('Outage.').waitFor({ state: 'hidden' });
  await page.getByRole('link', { name: 'Incidents' }).first().click();
  line.cut();
  await sees(page, 'Outage. Temporal is not answering.');
  await line.mend();
  await page.getByText('Outage.').waitFor({ state: 'hidden' });
});
