import type { Statement } from './entry.ts';

export const STATUSES = ['negotiating', 'agreed', 'awaiting-human', 'closed'] as const;
export type Status = (typeof STATUSES)[number];

/** Where an incident stands, in a few facts that need no domain and stay small. */
export interface Head {
  stateVersion: number;
  lastRound: number;
  openRound: number | null;
  openEscalations: string[];
  /** Nothing is left to agree at this state version. */
  settled: boolean;
  paused: boolean;
  stuck: boolean;
  closed: boolean;
}

export const FIRST_HEAD: Head = {
  stateVersion: 1,
  lastRound: 0,
  openRound: null,
  openEscalations: [],
  settled: false,
  paused: false,
  stuck: false,
  closed: false,
};

export function headAfter(head: Head, entry: Statement): Head {
  switch (entry.type) {
    case 'incident.opened':
      return { ...head, settled: entry.data.fork?.start.settled ?? false };
    case 'state.bumped':
      return { ...head, stateVersion: entry.stateVersion, settled: false };
    case 'round.started':
      return { ...head, lastRound: head.lastRound + 1, openRound: entry.round, settled: false };
    case 'round.ended':
      return { ...head, openRound: null, stuck: entry.data.stuck === true };
    case 'round.skipped':
    case 'plan.committed':
      return { ...head, settled: true };
    case 'escalation.raised':
      return { ...head, openEscalations: [...head.openEscalations, entry.data.escalationId] };
    case 'escalation.decided':
    case 'escalation.withdrawn':
      return { ...head, openEscalations: head.openEscalations.filter((id) => id !== entry.data.escalationId) };
    case 'incident.paused':
    case 'incident.stepped':
      return { ...head, paused: true };
    case 'incident.resumed':
      return { ...head, paused: false };
    case 'incident.closed':
      return { ...head, closed: true, paused: false, stuck: false };
    default:
      return head;
  }
}

export function statusOf(head: Head): Status {
  if (head.closed) return 'closed';
  if (head.openEscalations.length > 0) return 'awaiting-human';
  return head.settled ? 'agreed' : 'negotiating';
}
