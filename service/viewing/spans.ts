import { Refusal } from '../../protocol/refusal.ts';
import type { StoredSpan } from '../../store/span-row.ts';
import type { Archive } from '../process/archive.ts';
import type { Span, SpanFilter, SpanPage, SpanQuery, Trace } from '../shapes/spans.ts';

const SPANS_PER_TRACE = 5_000;

export async function readTrace({ store }: Archive, id: string): Promise<Trace> {
  const traceId = id.toLowerCase();
  const spans = await store.spans.trace(traceId);
  if (spans.length === 0) {
    throw new Refusal('not-found', `The store has no span of the trace "${id}". It may have been pruned.`);
  }
  return { traceId, spans: spans.slice(0, SPANS_PER_TRACE).map(shown), truncated: spans.length > SPANS_PER_TRACE };
}

/** A query for spans, once it is read. */
export type SpanSearch = Omit<SpanFilter, 'own' | 'failed' | 'from' | 'to'> & {
  failed?: boolean;
  fromMs?: number;
  toMs?: number;
  below?: { startMs: number; spanId: string };
};

export interface ListedSpan {
  /** Finer than the span's `startedAt`. */
  startMs: number;
  span: Span;
}

/** `searchOthers` gives other applications' spans, newest first. They are merged with Muster's own. */
export async function listSpans(
  { store }: Archive,
  query: SpanQuery,
  searchOthers: (search: SpanSearch, limit: number) => Promise<ListedSpan[]>,
): Promise<SpanPage> {
  const { limit, cursor, from, to, failed, service, own, ...rest } = query;
  const [, start, spanId] = cursor?.match(/^(\d+(?:\.\d+)?)_([0-9a-f]+)$/) ?? [];
  if (cursor && !spanId) throw new Refusal('invalid', 'cursor: give the "next" of the page before.');
  const below = spanId ? { startMs: Number(start), spanId } : undefined;
  const filter = {
    ...rest,
    ...(failed && { failed: failed === 'true' }),
    ...(from && { fromMs: Date.parse(from) }),
    ...(to && { toMs: Date.parse(to) }),
  };
  const ours = own === 'false' || service ? [] : await store.spanFigures.behind(filter, limit + 1, below);
  const others = own === 'true' ? [] : await searchOthers({ ...filter, service, ...(below && { below }) }, limit + 1);
  const all = [...ours.map((span) => ({ startMs: span.startMs, span: shown(span) })), ...others].sort(
    (a, b) => b.startMs - a.startMs || (a.span.spanId < b.span.spanId ? 1 : -1),
  );
  const last = all.length > limit ? all[limit - 1] : undefined;
  return {
    spans: all.slice(0, limit).map(({ span }) => span),
    next: last ? `${last.startMs}_${last.span.spanId}` : null,
  };
}

function shown(span: StoredSpan): Span {
  const { traceId, spanId, name, durationMs, errorClass, incidentId, round, exchange, agent, attributes } = span;
  return {
    ...{ traceId, spanId, name, durationMs, errorClass, incidentId, round, exchange, agent, attributes },
    service: null,
    outputId: null,
    status: span.status,
    agentKind: span.agentKind,
    parentSpanId: span.parentId,
    startedAt: new Date(span.startMs).toISOString(),
    errorMessage: span.detail,
  };
}
