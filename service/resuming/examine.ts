import type { WorkflowExecutionDescription } from '@temporalio/client';
import type { StoredIncident } from '../../store/incidents.ts';
import { roundWorkflowId } from '../../workflows/messages.ts';
import type { Muster } from '../process/muster.ts';
import { heldSeats } from '../seats/held.ts';
import { describeWorkflow, findWorkflow, progressOf } from './workflow.ts';

/** Temporal retries a workflow task that keeps failing for ever. */
const HOPELESS_TASK_ATTEMPTS = 5;

export type Condition =
  | { is: 'missing' | 'busy' | 'resting' }
  /** Nothing is in flight, yet work is left. An instant between two steps looks the same, so `mark` says which instant. */
  | { is: 'stalled'; mark: string };

/** Holds an incident's workflow against its record. */
export async function examine(muster: Muster, incident: StoredIncident): Promise<Condition> {
  const workflow = await findWorkflow(muster, incident);
  if (!workflow) return { is: 'missing' };
  if (isWorking(workflow)) return { is: 'busy' };
  const { openRound, paused } = incident.tip.head;
  const round =
    openRound === null ? null : await describeWorkflow(muster, roundWorkflowId(workflow.workflowId, openRound));
  if (round?.status.name === 'RUNNING' && (isWorking(round) || (await awaitsPerson(muster, incident))))
    return { is: 'busy' };

  const progress = await progressOf(muster, incident);
  const pending = await muster.store.requests.pending(incident.id);
  if (progress?.ticking) return { is: 'busy' };
  // A round that is both paused and protected keeps its evidence waiting.
  if ((progress?.idle || paused) && progress?.pending === pending.size) return { is: 'resting' };
  return { is: 'stalled', mark: [workflow.runId, workflow.historyLength, round?.historyLength].join() };
}

/** Such a round has only a timer running, and wakes by the deadline at the latest. */
async function awaitsPerson(muster: Muster, incident: StoredIncident): Promise<boolean> {
  return (await heldSeats(muster, incident)).some(({ turn }) => turn && Date.parse(turn.dueAt) > Date.now());
}

export function isWorking({ raw }: WorkflowExecutionDescription): boolean {
  const task = raw.pendingWorkflowTask;
  if (task) return (task.attempt ?? 1) < HOPELESS_TASK_ATTEMPTS;
  return (raw.pendingActivities ?? []).some(({ paused }) => !paused);
}
