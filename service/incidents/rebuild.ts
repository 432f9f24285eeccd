import { planMentionsFollower } from '../../store/plan-mentions.ts';
import type { Archive } from '../process/archive.ts';

/** Makes anew every table that follows the records. Workers and servers may run meanwhile. */
export async function rebuildFollowers(archive: Archive): Promise<{ incidents: number; features: string[] }> {
  const { cursors } = archive.store;
  const incidents = await cursors.rebuild(planMentionsFollower);
  const features: string[] = [];
  for (const { name, rebuild, follower } of archive.features) {
    if (rebuild) await rebuild(archive);
    else if (follower) await cursors.rebuild(follower);
    else continue;
    features.push(name);
  }
  return { incidents, features };
}
