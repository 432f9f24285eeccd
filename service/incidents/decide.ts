import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../protocol/limits.ts';
import { refusalOf } from '../../protocol/reducers/incident/decisions.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Decision } from '../../protocol/request.ts';
import { RENEGOTIATE } from '../../protocol/standing-options.ts';
import { requireIncident } from '../process/archive.ts';
import type { Muster } from '../process/muster.ts';
import { tellWorkflow } from '../resuming/resume.ts';
import { ensureWorkflow } from '../resuming/workflow.ts';
import { claimRequest } from './claim.ts';

const FIRST_POLL_MS = 10;
const LONGEST_POLL_MS = 250;

interface DecisionRequest extends Decision {
  reason: string;
  by: string;
}

/**
 * Resolves once the decision is in the record, and so does a retry. The store has the answer and not the workflow, which
 * may be replaced meanwhile. If `signal` ends the wait, the decision may still take effect.
 */
export async function decide(
  muster: Muster,
  incidentId: string,
  request: DecisionRequest,
  signal?: AbortSignal,
): Promise<void> {
  const { id, escalationId, stateVersion, choice, reason, by } = request;
  if (reason.trim() === '' || reason.length > LIMITS.textLength) {
    throw new Refusal('invalid', `A decision needs a reason, of ${LIMITS.textLength} characters at most.`);
  }
  if (by.trim() === '') throw new Refusal('invalid', 'A decision needs the name of the person who makes it.');
  await requireIncident(muster, incidentId);
  const decision = { id, escalationId, stateVersion, choice };
  const stored = { kind: 'decision', decision, reason, by } as const;
  if (
    (await claimRequest(muster, incidentId, id, stored, await objectionTo(muster, incidentId, decision))) === 'answered'
  )
    return;

  await ensureWorkflow(muster, incidentId);
  await tellWorkflow(muster, incidentId, id, stored);
  for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(pollMs * 1.3, LONGEST_POLL_MS)) {
    await sleep(pollMs, undefined, { signal });
    const now = await muster.store.requests.status(incidentId, id);
    if (now?.status === 'answered') return;
    if (now?.status === 'refused')
      throw new Refusal('conflict', (await objectionTo(muster, incidentId, decision)) ?? now.refusal);
    if (!now) throw new Error(`The store no longer has decision ${id}. Send it again.`);
  }
}

async function objectionTo({ store }: Muster, incidentId: string, decision: Decision): Promise<string | null> {
  const { head, escalations } = await store.ledgers.at(incidentId);
  const open = escalations.map(({ escalationId: id, subject, stateVersion, options }) => ({
    ...{ id, subject, stateVersion },
    options: options.map((option) => option.id),
  }));
  return refusalOf({ stateVersion: head.stateVersion, escalations: open }, decision);
}

/** Sends the incident back to its agents, if it stopped for something that may have been mended since, such as a key. */
export async function tryAgain(muster: Muster, incidentId: string, by: string, signal: AbortSignal): Promise<void> {
  const stopped = (await muster.store.ledgers.at(incidentId)).escalations.find(({ fatal }) => fatal);
  if (!stopped) return;
  const { escalationId, stateVersion } = stopped;
  const decision = { id: randomUUID(), escalationId, stateVersion, choice: RENEGOTIATE.id };
  await decide(muster, incidentId, { ...decision, reason: 'It was run again.', by }, signal).catch((error: unknown) => {
    // Somebody else was quicker.
    if (!(error instanceof Refusal)) throw error;
  });
}
