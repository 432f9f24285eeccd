import type { Evidence } from './scenario.ts';

export const CONTROLS = ['pause', 'step', 'resume', 'close'] as const;
export type Control = (typeof CONTROLS)[number];

/** What a person can tell an incident to do. Both amounts are of simulated seconds, and `speed` is for a real one. */
export type Order =
  { control: Control } | { control: 'clock'; speed: number } | { control: 'advance'; seconds: number };

export const CONTROL_ENTRIES = {
  pause: 'incident.paused',
  step: 'incident.stepped',
  resume: 'incident.resumed',
  close: 'incident.closing',
  clock: 'clock.set',
  advance: 'clock.advanced',
} as const;

export interface Decision {
  id: string;
  escalationId: string;
  /** The state version that the person saw on the escalation. */
  stateVersion: number;
  choice: string;
  /** Only of a standing instruction: the record does not take it before this time. */
  dueAt?: string;
}

/** Something a named person asks of an incident. It waits in the store, and only its id enters workflow history. */
export type Request = { by: string } & (
  | { kind: 'evidence'; evidence: Evidence }
  | ({ kind: 'control' } & Order)
  | { kind: 'decision'; decision: Decision; reason: string }
);

/** A feature writes its result to the record itself. It is stored only so that its id is taken. */
export type FeatureRequest = { kind: string; by: string } & Record<string, unknown>;

export function isForIncident(request: Request | FeatureRequest): request is Request {
  return ['evidence', 'control', 'decision'].includes(request.kind);
}

/** Why a request that has no result can no longer get one, or null if it still can. Evidence always gets one. */
export function lapseOf(
  request: Request,
  { closed, openEscalations }: { closed: boolean; openEscalations: string[] },
): string | null {
  if (request.kind === 'control') return closed ? 'The incident is closed.' : null;
  if (request.kind !== 'decision' || openEscalations.includes(request.decision.escalationId)) return null;
  return `${request.decision.escalationId} is not open: it has been decided or withdrawn.`;
}
