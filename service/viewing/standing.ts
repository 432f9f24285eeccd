import { type Head, statusOf } from '../../protocol/record/head.ts';
import { deadlineOf } from '../../protocol/standing-instruction.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import type { OpenedLedger } from '../../store/ledgers.ts';
import type { OpenEscalation, Standing } from '../shapes/summary.ts';

export function standingOf({ id, domain, name, setup }: StoredIncident, seq: number, head: Head): Standing {
  const { stateVersion, paused, stuck } = head;
  return {
    id,
    domain,
    name,
    forkedFrom: setup.fork?.from ?? null,
    status: statusOf(head),
    stateVersion,
    seq,
    paused,
    stuck,
  };
}

export function openEscalations({ opening, escalations }: OpenedLedger): OpenEscalation[] {
  return escalations.map((open) => {
    const { escalationId: id, raisedAt: _raisedAt, ...escalation } = open;
    return { id, ...escalation, unanswered: deadlineOf(opening, open) };
  });
}
