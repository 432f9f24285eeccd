import { type SqlBool, sql } from 'kysely';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Span, Trace } from '../../../service/shapes/spans.ts';
import type { ListedSpan, SpanSearch } from '../../../service/viewing/spans.ts';
import { type Ranking, rankOf } from '../../../store/span-rank.ts';
import type { Store } from '../../../store/store.ts';
import type { SpanKind } from './content/kind.ts';
import { TRACE_LIMITS } from './limits.ts';
import { tokensIn } from './store/spans.ts';

/** The console draws a trace by recursion, so a span that lies deeper starts a tree of its own. */
const DEEPEST_SHOWN = 100;

/** The other kinds are of Muster's own work. */
const KINDS: Partial<Record<NonNullable<SpanSearch['kind']>, SpanKind>> = {
  turn: 'agent',
  model: 'model',
  tool: 'tool',
};

function shownColumns({ db }: Store) {
  return db
    .selectFrom('received_spans as s')
    .leftJoin('outputs', 'outputs.id', 's.output_id')
    .select(['s.trace_id', 's.span_id', 's.parent_id', 's.service', 's.name', 's.agent', 's.error_class', 's.body'])
    .select(['s.start_ms', 's.duration_ms', 'outputs.id as output_id']);
}

type ShownRow = Awaited<ReturnType<ReturnType<typeof shownColumns>['executeTakeFirstOrThrow']>>;

/** The highest rank first. */
export async function searchReceived(
  store: Store,
  search: SpanSearch,
  limit: number,
  ranking: Ranking,
): Promise<ListedSpan[]> {
  const { service, agent, model, errorClass, failed, fromMs, toMs } = search;
  const { below } = ranking;
  const rank = rankOf(ranking, {
    model: sql`s.model`,
    cacheRead: sql`cache_read_tokens`,
    cacheWrite: sql`cache_write_tokens`,
  });
  const kind = search.kind && KINDS[search.kind];
  if (search.incidentId || search.activity || (search.kind && !kind)) return [];
  let query = shownColumns(store).where((where) =>
    where.and({
      's.service': service,
      's.kind': kind,
      's.agent': agent,
      's.model': model,
      's.error_class': errorClass,
    }),
  );
  if (failed !== undefined) query = query.where('error_class', failed ? 'is not' : 'is', null);
  if (fromMs !== undefined) query = query.where('start_ms', '>=', fromMs);
  if (toMs !== undefined) query = query.where('start_ms', '<', toMs);
  if (below) query = query.where(sql<SqlBool>`(${rank}, span_id) < (${below.rank}, ${below.spanId})`);
  const rows = await query
    .select(['s.model', 'input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens', rank.as('rank')])
    .orderBy('rank', 'desc')
    .orderBy('span_id', 'desc')
    .limit(limit)
    .execute();
  return rows.map((row) => ({ rank: row.rank, model: row.model, tokens: tokensIn(row), span: shown(row) }));
}

/** With the spans of every service that took part in it. */
export async function readReceivedTrace(store: Store, id: string): Promise<Trace> {
  const traceId = id.toLowerCase();
  const rows = await shownColumns(store)
    .where('trace_id', '=', traceId)
    // The sum keeps SQLite from walking the index of all spans by their start.
    .orderBy(sql`start_ms + 0`)
    .orderBy('duration_ms', 'desc')
    .limit(TRACE_LIMITS.spansShown + 1)
    .execute();
  if (rows.length === 0) {
    throw new Refusal('not-found', `The store has no span of the trace "${id}". It may have been pruned.`);
  }
  const spans = rows.slice(0, TRACE_LIMITS.spansShown).map(shown);
  cutLongLines(spans);
  return { traceId, spans, truncated: rows.length > spans.length };
}

/** A circle of parents is a line with no end, so this cuts those too. */
function cutLongLines(spans: Span[]): void {
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  for (const span of spans) {
    let above = byId.get(span.parentSpanId ?? '');
    for (let depth = 1; above && depth < DEEPEST_SHOWN; depth += 1) above = byId.get(above.parentSpanId ?? '');
    if (above) span.parentSpanId = null;
  }
}

function shown(row: ShownRow): Span {
  const { service, name, agent, error_class: errorClass } = row;
  return {
    ...{ service, name, agent, errorClass },
    ...{ incidentId: null, round: null, exchange: null, agentKind: null },
    ...JSON.parse(row.body),
    traceId: row.trace_id,
    spanId: row.span_id,
    parentSpanId: row.parent_id,
    startedAt: new Date(row.start_ms).toISOString(),
    durationMs: row.duration_ms,
    status: errorClass === null ? 'ok' : 'error',
    outputId: row.output_id,
  };
}
