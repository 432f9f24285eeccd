import type { SpanFilter, SpanQuery, TurnKey } from '../../api/types.ts';
import { type Query, withQuery } from './request.ts';

export const incidentLink = (id: string, view: Query = {}): string => withQuery('/incident', { id, ...view });

export const entryLink = (id: string, seq: number): string => incidentLink(id, { tab: 'timeline', entry: seq });

export const compareLink = (a: string, b: string): string => withQuery('/compare', { a, b });

export const seatLink = (id: string, agent: string): string => withQuery('/seat', { id, agent });

export const traceLink = (id: string, span?: string | null): string => withQuery('/trace', { id, span });

/** Another application's trace may have the id of one of Muster's own. */
export function receivedTraceLink({ traceId, spanId }: { traceId: string; spanId: string }): string {
  return withQuery('/trace', { id: traceId, span: spanId, own: 'false' });
}

export function turnLink(incident: string, { round, exchange, agent }: TurnKey): string {
  return withQuery('/trace', { incident, round, exchange, agent });
}

/** To Muster's own spans, which are those behind its figures, unless the filter names a service. */
export function spansLink(filter: SpanFilter & Partial<Pick<SpanQuery, 'sort'>>): string {
  return withQuery('/spans', filter.service ? filter : { own: 'true', ...filter });
}
