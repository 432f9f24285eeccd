import { text } from 'node:stream/consumers';
import { expect, inject, onTestFinished, vi } from 'vitest';
import { backlogFollower } from '../../features/evaluation/store/backlog.ts';
import { openArchive } from '../../features/index.ts';
import { verifyRecord } from '../../features/records.ts';
import { exportRecord } from '../../service/incidents/export.ts';
import { startIncident } from '../../service/incidents/start.ts';
import { summarise } from '../../service/incidents/summary.ts';
import { connectMuster } from '../../service/process/muster.ts';
import { work } from '../../service/process/work.ts';
import { NO_JUDGE_MODEL, scratch } from './files.ts';
import { loaded } from './scenarios.ts';

/** Polls until `probe` stops throwing. The limit is only there to end a test that has hung. */
export const eventually = (probe) => vi.waitFor(probe, { timeout: 90_000, interval: 40 });

/** A Muster in this process, with a store of its own and a worker on the shared Temporal server. */
export async function openMuster({ agents = {}, env: extra = {} } = {}) {
  const env = { MUSTER_DATA: scratch(), TEMPORAL_ADDRESS: inject('temporalAddress'), ...NO_JUDGE_MODEL, ...extra };
  const muster = await connectMuster(await openArchive(env), env);
  const { domains } = muster;
  let worker = await work(muster, { agents });
  onTestFinished(async () => {
    await worker.stop();
    await muster.close();
  });

  const entries = (id, ...types) => muster.store.records.read(id, types.length > 0 ? { types } : {});
  return {
    muster,
    env,
    entries,
    stopWorker: () => worker.stop(),
    async restartWorker() {
      await worker.stop();
      worker = await work(muster, { agents });
    },
    start(id, raw, options = {}) {
      const domain = domains.find((known) => known.id === raw.domain);
      return startIncident(muster, { id, by: 'test', ...loaded(raw, domain), ...options });
    },
    /** The summary, once it matches. */
    until: (id, shape) =>
      eventually(async () => {
        const summary = await summarise(muster, id);
        expect(summary).toMatchObject(shape);
        return summary;
      }),
    /** Once each round that has ended has left the judge's backlog. */
    judged: (id) =>
      eventually(async () => {
        await muster.store.cursors.catchUp(backlogFollower, id);
        const waiting = muster.store.db.selectFrom('unjudged_rounds').select('round').where('incident_id', '=', id);
        expect(await waiting.execute()).toEqual([]);
      }),
    async expectValid(id) {
      const result = verifyRecord(await text(exportRecord(muster, id)), { domains });
      expect(result).toMatchObject({ error: null, valid: true, forecasts: 'reproduced' });
    },
  };
}
