import { Refusal } from '../../protocol/refusal.ts';
import type { StoredSpan } from '../../store/span-row.ts';
import type { Archive } from '../process/archive.ts';
import type { Span, SpanPage, SpanQuery, Trace } from '../shapes/spans.ts';

const SPANS_PER_TRACE = 5_000;

export async function readTrace({ store }: Archive, id: string): Promise<Trace> {
  const traceId = id.toLowerCase();
  const spans = await store.spans.trace(traceId);
  if (spans.length === 0) {
    throw new Refusal('not-found', `The store has no span of the trace "${id}". It may have been pruned.`);
  }
  return { traceId, spans: spans.slice(0, SPANS_PER_TRACE).map(shown), truncated: spans.length > SPANS_PER_TRACE };
}

export async function listSpans({ store }: Archive, query: SpanQuery): Promise<SpanPage> {
  const { limit, cursor, from, to, failed, ...rest } = query;
  const [, start, spanId] = cursor?.match(/^(\d+(?:\.\d+)?)_([0-9a-f]+)$/) ?? [];
  if (cursor && !spanId) throw new Refusal('invalid', 'cursor: give the "next" of the page before.');
  const filter = {
    ...rest,
    ...(failed && { failed: failed === 'true' }),
    ...(from && { fromMs: Date.parse(from) }),
    ...(to && { toMs: Date.parse(to) }),
  };
  const spans = await store.spanFigures.behind(
    filter,
    limit + 1,
    spanId ? { startMs: Number(start), spanId } : undefined,
  );
  const last = spans.length > limit ? spans[limit - 1] : undefined;
  return { spans: spans.slice(0, limit).map(shown), next: last ? `${last.startMs}_${last.spanId}` : null };
}

function shown(span: StoredSpan): Span {
  const { traceId, spanId, name, durationMs, errorClass, incidentId, round, exchange, agent, attributes } = span;
  return {
    ...{ traceId, spanId, name, durationMs, errorClass, incidentId, round, exchange, agent, attributes },
    status: span.status,
    agentKind: span.agentKind,
    parentSpanId: span.parentId,
    startedAt: new Date(span.startMs).toISOString(),
    errorMessage: span.detail,
  };
}
