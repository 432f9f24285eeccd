import { type Head, statusOf } from '../../protocol/record/head.ts';
import type { Ledger } from '../../protocol/record/ledger.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import type { OpenEscalation, Standing } from '../shapes/summary.ts';

export function standingOf({ id, domain, name }: StoredIncident, seq: number, head: Head): Standing {
  const { stateVersion, paused, stuck } = head;
  return { id, domain, name, status: statusOf(head), stateVersion, seq, paused, stuck };
}

export function openEscalations({ escalations }: Ledger): OpenEscalation[] {
  return escalations.map(({ escalationId, ...escalation }) => ({ id: escalationId, ...escalation }));
}
