import type { Pruned } from '../../store/pruning.ts';
import type { Archive } from '../process/archive.ts';

const DAY_MS = 86_400_000;

interface PruneResult extends Pruned {
  dryRun: boolean;
  before: string;
  /** How many closed incidents had anything to remove. */
  incidents: number;
}

/**
 * Removes the spans and transcripts of incidents that closed more than `olderThanDays` ago. An open incident keeps all
 * of its own, however old. It goes an incident at a time, so that running workers never wait long for the store.
 */
export async function prune(archive: Archive, olderThanDays: number, dryRun: boolean): Promise<PruneResult> {
  const { store } = archive;
  const cutoff = new Date(Date.now() - olderThanDays * DAY_MS);
  const spans = await store.pruning.looseSpansBefore(cutoff, dryRun);
  const result = { dryRun, before: cutoff.toISOString(), incidents: 0, spans, steps: 0, attempts: 0 };
  for (const feature of archive.features) result.spans += (await feature.prune?.(archive, cutoff, dryRun)) ?? 0;
  for (const id of await store.pruning.closedBefore(cutoff)) {
    const pruned = await store.pruning.ofIncident(id, dryRun);
    result.spans += pruned.spans;
    result.steps += pruned.steps;
    result.attempts += pruned.attempts;
    if (pruned.spans + pruned.steps + pruned.attempts > 0) result.incidents += 1;
  }
  return result;
}
