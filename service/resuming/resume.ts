import { WorkflowNotFoundError } from '@temporalio/client';
import { LIMITS } from '../../protocol/limits.ts';
import type { Request } from '../../protocol/request.ts';
import { resume } from '../../protocol/resume.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import { controlSignal, decideUpdate, evidenceSignal, WORKFLOW_TASK_TIMEOUT_MS } from '../../workflows/messages.ts';
import { incidentWorkflow, incidentWorkflowId, type Muster } from '../process/muster.ts';
import { outsideVersionOf } from '../simulators/watch.ts';
import { chooseHome, taskQueueAt } from './home.ts';

/**
 * Ends whatever workflow the incident has, and starts one from its record. It does nothing if somebody else has done so
 * since `incident` was read, or if no worker can do the incident, which then waits for one.
 */
export async function resumeIncident(muster: Muster, incident: StoredIncident): Promise<void> {
  const { store, client } = muster;
  const { id, setup, tip } = incident;
  const worker = await chooseHome(muster, incident);
  const epoch = worker && (await store.epochs.begin(id, tip.writer.epoch, worker.home));
  if (!worker || !epoch) return;

  // From here on the record stands still, since the store refuses every earlier epoch.
  const requests = await store.requests.pending(id);
  const domainVersion = (await outsideVersionOf(muster, incident)) ?? worker.abilities.domains[incident.domain] ?? '';
  const terms = { setup, epoch, domainVersion };
  const spend = tip.head.lastRound > 0 ? await store.steps.spendByRound(id) : new Map();
  const { firstExecutionRunId } = await client.workflow.start('incident', {
    args: [resume(await store.records.readWhole(id), requests, { ...terms, spend })],
    workflowId: incidentWorkflowId(muster, id),
    taskQueue: taskQueueAt(muster, worker.home) ?? '',
    workflowIdConflictPolicy: 'TERMINATE_EXISTING',
    workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS,
  });
  await store.epochs.markStarted(id, epoch, firstExecutionRunId);
  // What arrived meanwhile may have been sent to the workflow that has just been ended.
  for (const [requestId, request] of worthTelling(await store.requests.pending(id))) {
    if (!requests.has(requestId)) await tellWorkflow(muster, id, requestId, request);
  }
}

/** Leaves out the evidence at the back of a long backlog, which the intakes ahead of it will find in the store. */
export function worthTelling(pending: Map<string, Request>): [string, Request][] {
  return [...pending].filter(([, { kind }], place) => kind !== 'evidence' || place < LIMITS.signalledBacklog);
}

/** Says that a request waits in the store. False if there is no workflow to tell. Telling it twice does no harm. */
export async function tellWorkflow(muster: Muster, incidentId: string, id: string, request: Request): Promise<boolean> {
  const workflow = incidentWorkflow(muster, incidentId);
  try {
    if (request.kind === 'evidence') await workflow.signal(evidenceSignal, id);
    if (request.kind === 'control') await workflow.signal(controlSignal, id);
    if (request.kind === 'decision') {
      // Temporal takes an update only once a worker has, so that is not waited for. The store has the answer.
      workflow
        .startUpdate(decideUpdate, { args: [request.decision], updateId: id, waitForStage: 'ACCEPTED' })
        .catch(() => {});
    }
    return true;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return false;
    throw error;
  }
}
