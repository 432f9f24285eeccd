import { createContext, use } from 'react';
import type { IncidentState } from '../../api/types.ts';

/** The fields with which the evidence form opens. */
export type EvidenceDraft = { kind?: string; [field: string]: unknown };

export interface Incident {
  /** As it stood at `state.seq`, which the slider sets. */
  state: IncidentState;
  /** False while the slider is in the past. */
  live: boolean;
  /** The end of the record, wherever the slider is. */
  lastSeq: number;
  /** Whether the viewer may change the incident now: their role allows it, it is open, and the view is live. */
  operates: boolean;
  /** Opens the evidence form. */
  report(draft?: EvidenceDraft): void;
  nameOf(agent: string): string;
}

export const IncidentContext = createContext<Incident | null>(null);

export function useIncident(): Incident {
  const incident = use(IncidentContext);
  if (!incident) throw new Error('useIncident was called outside the incident page.');
  return incident;
}
