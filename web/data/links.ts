import type { SpanFilter, TurnKey } from '../../api/types.ts';
import { type Query, withQuery } from './request.ts';

export const incidentLink = (id: string, view: Query = {}): string => withQuery('/incident', { id, ...view });

export const entryLink = (id: string, seq: number): string => incidentLink(id, { tab: 'timeline', entry: seq });

export const traceLink = (id: string, span?: string | null): string => withQuery('/trace', { id, span });

export function turnLink(incident: string, { round, exchange, agent }: TurnKey): string {
  return withQuery('/trace', { incident, round, exchange, agent });
}

export const spansLink = (filter: SpanFilter): string => withQuery('/spans', filter);
