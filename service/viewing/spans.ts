import type { Tokens } from '../../models/request.ts';
import { GEN_AI } from '../../otel/names.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { costAt, type Ranking, type TokenPrices } from '../../store/span-rank.ts';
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
};

export interface ListedSpan {
  rank: number;
  span: Span;
  model: string | null;
  tokens: Tokens | null;
}

interface SpanSources {
  prices: TokenPrices[];
  /** Gives other applications' spans, which are merged with Muster's own. */
  searchOthers(search: SpanSearch, limit: number, ranking: Ranking): Promise<ListedSpan[]>;
}

export async function listSpans(
  { store }: Archive,
  query: SpanQuery,
  { prices, searchOthers }: SpanSources,
): Promise<SpanPage> {
  const { limit, cursor, sort, from, to, failed, service, own, ...rest } = query;
  const [, rank, spanId] = cursor?.match(/^(-?\d+(?:\.\d+)?(?:e[-+]\d{1,2})?)_([0-9a-f]+)$/) ?? [];
  if (cursor && !spanId) throw new Refusal('invalid', 'cursor: give the "next" of the page before.');
  const ranking = { sort, prices, below: spanId ? { rank: Number(rank), spanId } : undefined };
  const filter = {
    ...rest,
    ...(failed && { failed: failed === 'true' }),
    ...(from && { fromMs: Date.parse(from) }),
    ...(to && { toMs: Date.parse(to) }),
  };
  const ours = own === 'false' || service ? [] : await store.spanFigures.behind(filter, limit + 1, ranking);
  const others = own === 'true' ? [] : await searchOthers({ ...filter, service }, limit + 1, ranking);
  const all = [...ours.map(listed), ...others].sort(
    (a, b) => b.rank - a.rank || (a.span.spanId < b.span.spanId ? 1 : -1),
  );
  const last = all.length > limit ? all[limit - 1] : undefined;
  return {
    spans: all.slice(0, limit).map(({ span, model, tokens }) => ({
      ...span,
      tokens: tokens && tokens.input + tokens.output,
      costUsd: tokens && costAt(prices, model, tokens),
    })),
    next: last ? `${last.rank}_${last.span.spanId}` : null,
  };
}

function listed(span: StoredSpan & { rank: number }): ListedSpan {
  const { rank, model, inputTokens: input, outputTokens: output, attributes } = span;
  const cacheRead = Number(attributes[GEN_AI.cacheReadTokens] ?? 0);
  const cacheWrite = Number(attributes[GEN_AI.cacheWriteTokens] ?? 0);
  const tokens = input === null || output === null ? null : { input, output, cacheRead, cacheWrite };
  return { rank, model, tokens, span: shown(span) };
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
