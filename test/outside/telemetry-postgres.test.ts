import { describe, expect, it } from 'vitest';
import { prune } from '../../service/incidents/prune.ts';
import { incidentWorkflow } from '../../service/process/muster.ts';
import { scrape } from '../harness/metrics.ts';
import { lacksPostgres, usePostgres } from '../harness/postgres.ts';
import { openWithModel } from '../harness/with-model.ts';

describe.skipIf(lacksPostgres)('telemetry on PostgreSQL', () => {
  const postgres = usePostgres();

  it('stores, pages, counts and prunes', async () => {
    const rig = await openWithModel(undefined, { MUSTER_DATABASE_URL: await postgres.emptyDatabase() });
    const { store, telemetry } = rig.muster;
    await rig.begin();
    await incidentWorkflow(rig.muster, 'i').result();
    // Spans that came after they were listed would be pruned too.
    await rig.judged('i');
    await rig.stopWorker();
    await telemetry.flush();
    await store.counters.failExport('sentry', 'Down.');
    await store.counters.failExport('sentry', 'Still down.');

    const { spans } = await store.spans.list({ incidentId: 'i' });
    const { next } = await store.spans.list({ incidentId: 'i' }, { limit: 5 });
    expect((await store.spans.list({ incidentId: 'i' }, { after: next })).spans).toEqual(spans.slice(5));
    expect(await store.counters.exportFailures()).toMatchObject([{ exporter: 'sentry', failures: 2 }]);
    const series = await scrape(rig.muster);
    expect(series['muster_rounds_total{outcome="committed"}']).toBe(1);
    expect(Object.keys(series).join()).toContain('muster_tokens_total{model=');

    const usage = await store.steps.usage('i');
    expect(await prune(rig.muster, 0, false)).toMatchObject({ spans: spans.length, attempts: usage.modelCalls });
    expect(await store.steps.usage('i')).toEqual(usage);
  });
});
