import type { Evidence } from './scenario.ts';

export const CONTROLS = ['pause', 'step', 'resume', 'close'] as const;
export type Control = (typeof CONTROLS)[number];

export interface Decision {
  id: string;
  escalationId: string;
  /** The state version that the person saw on the escalation. */
  stateVersion: number;
  choice: string;
}

/** Something a named person asks of an incident. It waits in the store, and only its id enters workflow history. */
export type Request = { by: string } & (
  | { kind: 'evidence'; evidence: Evidence }
  | { kind: 'control'; control: Control }
  | { kind: 'decision'; decision: Decision; reason: string }
  /** It goes straight to the store. Only its id and body are kept here. */
  | { kind: 'advisory'; advisoryId: string; action: unknown }
);
