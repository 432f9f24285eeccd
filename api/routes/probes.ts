import { scrapeMetrics } from '../../service/process/metrics.ts';
import type { Services } from '../context.ts';
import type { Router } from '../router.ts';

export function addProbeRoutes({ app, guard }: Router, { archive, temporal }: Services): void {
  app.get('/healthz', (c) => c.json({ status: 'alive' }));

  app.get('/readyz', async (c) => {
    await Promise.all([archive.store.incidents.find(''), temporal.requireReady()]);
    return c.json({ status: 'ready' });
  });

  app.get('/metrics', async (c) => {
    await guard.admit(c, 'read');
    const { contentType, text } = await scrapeMetrics(archive);
    return c.body(text, 200, { 'Content-Type': contentType });
  });
}
