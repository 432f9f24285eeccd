import type { Decision } from '../protocol/request.ts';
import { deadlineOf, standingRequest } from '../protocol/standing-instruction.ts';
import type { Dependencies } from './dependencies.ts';

export interface DeadlineRequest {
  incidentId: string;
  escalationId: string;
}

export type DeadlineState = { waitMs: number } | { decisions: Decision[] };

/**
 * How long a person still has, by the record, so that no restart puts the deadline off. Once it has passed, the standing
 * instruction is stored like anyone's decision. All that wait are then given in their order of arrival, so that a person's
 * answer that was stored first wins, even if the workflow has not heard of it yet.
 */
export async function watchDeadline(
  { store }: Dependencies,
  { incidentId, escalationId }: DeadlineRequest,
): Promise<DeadlineState> {
  const { opening, escalations } = await store.ledgers.at(incidentId);
  const escalation = escalations.find((open) => open.escalationId === escalationId);
  const deadline = escalation && deadlineOf(opening, escalation);
  if (!deadline) return { decisions: [] };
  const waitMs = Date.parse(deadline.at) - Date.now();
  if (waitMs > 0) return { waitMs };

  const request = standingRequest(escalation, deadline);
  await store.requests.claim(incidentId, request.decision.id, request);
  const pending = [...(await store.requests.pending(incidentId)).values()];
  const decisions = pending.flatMap((waiting) => (waiting.kind === 'decision' ? waiting.decision : []));
  return { decisions: decisions.filter((decision) => decision.escalationId === escalationId) };
}
