import { type WorkflowExecutionDescription, WorkflowNotFoundError } from '@temporalio/client';
import { sameJson } from '../../protocol/canonical.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import { type Progress, progressQuery } from '../../workflows/messages.ts';
import { requireIncident } from '../process/archive.ts';
import { incidentWorkflow, incidentWorkflowId, type Muster } from '../process/muster.ts';
import { isServed, taskQueueAt } from './home.ts';
import { resumeIncident } from './resume.ts';

/** A query needs a worker, and a workflow that is not Muster's own may have none. */
const QUERY_MS = 3_000;

export function describeWorkflow({ client }: Muster, workflowId: string): Promise<WorkflowExecutionDescription | null> {
  return client.workflow
    .getHandle(workflowId)
    .describe()
    .catch((error: unknown) => {
      if (error instanceof WorkflowNotFoundError) return null;
      throw error;
    });
}

/** The running workflow of the incident's present epoch, if there is one. */
export async function findWorkflow(
  muster: Muster,
  { id, runId }: StoredIncident,
): Promise<WorkflowExecutionDescription | null> {
  const found = await describeWorkflow(muster, incidentWorkflowId(muster, id));
  return found?.status.name === 'RUNNING' && found.raw.workflowExecutionInfo?.firstRunId === runId ? found : null;
}

/** Resumes the incident, unless it is finished, has its workflow, or is being run on another cluster. */
export async function ensureWorkflow(muster: Muster, id: string): Promise<void> {
  const incident = await requireIncident(muster, id);
  const { home, tip } = incident;
  if (tip.head.closed && (await muster.store.requests.pending(id)).size === 0) return;
  if (home !== null && (await isServed(muster, incident))) {
    if (taskQueueAt(muster, home) === null || (await findWorkflow(muster, incident))) return;
    // It may have closed the incident and ended in this very moment.
    if ((await requireIncident(muster, id)).tip.seq !== tip.seq) return ensureWorkflow(muster, id);
  }
  await resumeIncident(muster, incident);
}

/** What the workflow says of itself. Null if it gives no answer, or has another idea of the record than the store. */
export async function progressOf(muster: Muster, { id, tip }: StoredIncident): Promise<Progress | null> {
  const progress = await muster.client
    .withDeadline(Date.now() + QUERY_MS, () => incidentWorkflow(muster, id).query(progressQuery))
    .catch(() => null);
  return progress && sameJson(progress.writer, tip.writer) ? progress : null;
}
