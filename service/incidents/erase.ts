import { isGrpcServiceError } from '@temporalio/client';
import { type Archive, requireIncident } from '../process/archive.ts';
import { incidentWorkflowId, type Muster } from '../process/muster.ts';
import type { ErasureReport } from '../shapes/erasure.ts';

const DAY_MS = 86_400_000;
const NOT_FOUND = 5;

/** Removes an incident, open or closed. A repeat finishes whatever an interrupted first try left. */
export async function eraseIncident(muster: Muster, id: string, by: string): Promise<ErasureReport> {
  const { erasures } = muster.store;
  if (!(await erasures.find(id))) await requireIncident(muster, id);
  const copies = await copiesOf(muster, id);
  await remove(muster, id, by);
  await erasures.scrub();
  const { at = '', by: first = by } = (await erasures.find(id)) ?? {};
  return { id, at, by: first, copies };
}

/** Erases the incidents that closed more than `MUSTER_RETENTION_DAYS` ago, and other applications' spans of that age. */
export async function enforceRetention(muster: Muster): Promise<void> {
  const { store, settings, features } = muster;
  if (settings.retentionDays === undefined) return;
  const cutoff = new Date(Date.now() - settings.retentionDays * DAY_MS);
  const ids = await store.pruning.closedBefore(cutoff);
  for (const id of ids) await remove(muster, id, 'retention');
  let removed = ids.length;
  for (const feature of features) removed += (await feature.prune?.(muster, cutoff, false)) ?? 0;
  if (removed > 0) await store.erasures.scrub();
}

/**
 * Removes what was written for an incident just after it was erased. Rows that do not name it cannot be looked for, so
 * each erasure also gets one last pass when all work on it must have ended.
 */
export async function sweepAfterErasures(muster: Muster): Promise<void> {
  const { erasures } = muster.store;
  const finished: { id: string; sweepAt: string }[] = [];
  let isDirty = false;
  for (const { id, by, sweepAt } of await erasures.unswept()) {
    const isLast = Date.parse(sweepAt) <= Date.now();
    if (isLast) finished.push({ id, sweepAt });
    if (isLast || (await erasures.hasRows(id))) {
      await remove(muster, id, by);
      isDirty = true;
    } else await deleteWorkflows(muster, id);
  }
  if (isDirty) await erasures.scrub();
  for (const erasure of finished) await erasures.noteSwept(erasure);
}

/** Workflows go first, so that little is still being written. They go again, in case one was resumed meanwhile. */
async function remove(muster: Muster, id: string, by: string): Promise<void> {
  await deleteWorkflows(muster, id);
  await muster.store.erasures.erase(
    { id, by },
    muster.features.flatMap(({ erase }) => erase ?? []),
  );
  await deleteWorkflows(muster, id);
}

/** Temporal ends a run that is open before it deletes it. */
async function deleteWorkflows(muster: Muster, id: string): Promise<void> {
  const { client } = muster;
  const own = incidentWorkflowId(muster, id);
  const runs: { workflowId: string; runId: string }[] = [];
  for await (const { workflowId, runId } of client.workflow.list({
    query: `WorkflowId = "${own}" OR WorkflowId STARTS_WITH "${own}/"`,
  }))
    if (workflowId === own || workflowId.startsWith(`${own}/`)) runs.push({ workflowId, runId });
  for (const workflowExecution of runs) {
    await client.workflowService
      .deleteWorkflowExecution({ namespace: client.options.namespace, workflowExecution })
      .catch((error: unknown) => {
        if (!isGrpcServiceError(error) || error.code !== NOT_FOUND) throw error;
      });
  }
}

async function copiesOf(archive: Archive, id: string): Promise<string[]> {
  const { store, features } = archive;
  const forksUnder = async (parent: string): Promise<string[]> => {
    const forks = (await store.incidents.forksOf(parent)).map((fork) => fork.id);
    const erased = (await store.erasures.forksOf(parent)).map((fork) => fork.id);
    return [...forks, ...(await Promise.all([...forks, ...erased].map(forksUnder))).flat()];
  };
  return [
    ...(await forksUnder(id)).map((fork) => `the fork "${fork}"`),
    ...(await Promise.all(features.map((feature) => feature.copiesOf?.(archive, id) ?? []))).flat(),
    ...(await store.erasures.recalledBy(id)).map((other) => `the prompts of "${other}", whose agents recalled it`),
  ];
}
