import { Refusal } from '../../protocol/refusal.ts';
import { RENEGOTIATE } from '../../protocol/standing-options.ts';
import { type Archive, requireIncident } from '../process/archive.ts';
import type { TemporalLink } from '../process/temporal-link.ts';
import { RENEGOTIATIONS_PER_REQUEST, type Renegotiation, type RenegotiationBody } from '../shapes/writes.ts';
import { claimWrite } from './claim.ts';
import { decide } from './decide.ts';

const AT_ONCE = 10;

interface Target {
  incidentId: string;
  escalation: { escalationId: string; stateVersion: number } | null;
}

/** Answers `renegotiate` to each. A retry goes to the escalations of the first attempt, never to later ones. */
export async function renegotiate(
  archive: Archive,
  temporal: TemporalLink,
  body: RenegotiationBody,
  by: string,
): Promise<Renegotiation> {
  const { id, reason } = body;
  await temporal.use(async () => {});
  const memo = await findTargets(archive, body.incidents);
  const { targets, more } = (await claimWrite(archive, { kind: 'renegotiation', id, body, by, memo })).memo;

  const result: Renegotiation = { sent: [], skipped: [], more };
  const sendBack = async ({ incidentId, escalation }: Target): Promise<void> => {
    try {
      if (!escalation) throw new Refusal('conflict', 'It has no escalation that can be renegotiated.');
      const decision = { id, ...escalation, choice: RENEGOTIATE.id, reason, by };
      await temporal.use((muster, overdue) => decide(muster, incidentId, decision, overdue));
      result.sent.push(incidentId);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      result.skipped.push({ incidentId, reason: error.message });
    }
  };
  for (let start = 0; start < targets.length; start += AT_ONCE) {
    await Promise.all(targets.slice(start, start + AT_ONCE).map(sendBack));
  }
  return { ...result, sent: result.sent.sort() };
}

async function findTargets(archive: Archive, named?: string[]): Promise<{ targets: Target[]; more: boolean }> {
  const ids = named ? new Set(named) : (await archive.store.incidents.waiting({})).map(({ id }) => id).reverse();
  const targets: Target[] = [];
  for (const incidentId of ids) {
    if (targets.length === RENEGOTIATIONS_PER_REQUEST) return { targets, more: true };
    await requireIncident(archive, incidentId);
    const open = (await archive.store.ledgers.at(incidentId)).escalations.find(({ subject }) => subject === null);
    const escalation = open ? { escalationId: open.escalationId, stateVersion: open.stateVersion } : null;
    if (escalation || named) targets.push({ incidentId, escalation });
  }
  return { targets, more: false };
}
