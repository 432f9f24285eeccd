import { ApplicationFailure, WorkflowNotFoundError, WorkflowUpdateFailedError } from '@temporalio/client';
import { LIMITS } from '../protocol/limits.ts';
import type { Decision } from '../protocol/request.ts';
import { DECISION_REFUSED, decideUpdate } from '../workflows/messages.ts';
import { requireIncident } from './archive.ts';
import { claimRequest } from './claim.ts';
import { incidentWorkflow, type Muster } from './muster.ts';
import { Refusal } from './refusal.ts';

interface DecisionRequest extends Decision {
  reason: string;
  by: string;
}

/** Resolves once the decision is in the record. A retry resolves too, in whichever run of the workflow it arrives. */
export async function decide(muster: Muster, incidentId: string, request: DecisionRequest): Promise<void> {
  const { id, escalationId, stateVersion, choice, reason, by } = request;
  if (reason.trim() === '' || reason.length > LIMITS.textLength) {
    throw new Refusal('invalid', `A decision needs a reason, of ${LIMITS.textLength} characters at most.`);
  }
  if (by.trim() === '') throw new Refusal('invalid', 'A decision needs the name of the person who makes it.');
  await requireIncident(muster, incidentId);
  const decision = { id, escalationId, stateVersion, choice };
  await claimRequest(muster, incidentId, id, { kind: 'decision', decision, reason, by });

  const isRecorded = async (): Promise<boolean> => (await muster.store.records.answers(incidentId, [id])).size > 0;
  if (await isRecorded()) return;
  try {
    await incidentWorkflow(muster, incidentId).executeUpdate(decideUpdate, { args: [decision], updateId: id });
  } catch (error) {
    // A retry that raced its first attempt is refused by the workflow, since the escalation has closed.
    if (!(await isRecorded())) throw refusalFor(error, incidentId);
  }
}

function refusalFor(error: unknown, incidentId: string): unknown {
  if (error instanceof WorkflowNotFoundError) return new Refusal('conflict', `Incident "${incidentId}" is closed.`);
  const cause = error instanceof WorkflowUpdateFailedError ? error.cause : undefined;
  if (!(cause instanceof ApplicationFailure)) return error;
  if (cause.type === 'AcceptedUpdateCompletedWorkflow')
    return new Refusal('conflict', `Incident "${incidentId}" is closed.`);
  return cause.type === DECISION_REFUSED ? new Refusal('conflict', cause.message) : error;
}
