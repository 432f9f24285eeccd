import type { Feature } from '../../service/process/archive.ts';
import { countersFollower } from './follower.ts';

export const health: Feature = {
  name: 'health',
  follower: countersFollower,
  metrics: async (archive, nowMs) => (await import('./metrics.ts')).healthMetrics(archive, nowMs),
};
