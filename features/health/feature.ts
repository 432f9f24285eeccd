import type { Feature } from '../../service/process/archive.ts';
import { LONGEST_WINDOW_MS } from './buckets.ts';
import { countersFollower } from './follower.ts';
import { objectivesFollower } from './objectives.ts';

export const health: Feature = {
  name: 'health',
  follower: countersFollower,
  async rebuild({ store }) {
    await store.cursors.rebuild(countersFollower);
    await store.cursors.rebuild(objectivesFollower);
  },
  async prune({ store }, cutoff, dryRun) {
    // The counters keep their totals, and the page keeps all that it can show.
    if (!dryRun) await store.modelCalls.forgetBefore(Math.min(cutoff.getTime(), Date.now() - LONGEST_WINDOW_MS));
    return 0;
  },
  metrics: async (archive, nowMs) => (await import('./metrics.ts')).healthMetrics(archive, nowMs),
};
