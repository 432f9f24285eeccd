import type { Expression, ExpressionBuilder, SqlBool } from 'kysely';
import { OPERATION } from '../otel/names.ts';
import { insertRows } from './insert-rows.ts';
import { type Facets, type NewSpan, NUMBER_FACETS, rowOf, type StoredSpan, spanOf, TEXT_FACETS } from './span-row.ts';
import type { Database, Tables } from './tables.ts';
import { unsynced } from './unsynced.ts';

/** Keeps a statement's parameters under the limits of both databases. */
const ROWS_PER_INSERT = 500;
const MAX_PAGE = 500;

/** An incident's own trace grows for as long as it is open. A round's stays below this. */
const MAX_TRACE = 50_000;

type Equal = Facets & Pick<NewSpan, 'traceId' | 'parentId' | 'name' | 'status'>;

export type SpanFilter = { [Key in keyof Equal]?: NonNullable<Equal[Key]> | undefined } & {
  /** Of the start, since the epoch. `toMs` is left out. */
  fromMs?: number | undefined;
  toMs?: number | undefined;
  minDurationMs?: number | undefined;
};

interface SpanPage {
  spans: StoredSpan[];
  /** The `after` of the next page, or null on the last. */
  next: string | null;
}

const COLUMNS = {
  ...TEXT_FACETS,
  ...NUMBER_FACETS,
  traceId: ['trace_id'],
  parentId: ['parent_id'],
  name: ['name'],
  status: ['status'],
} as const;

/** Finished spans. A parent ends after its children, so the trace of an open round has no root yet. */
export class Spans {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** A span that is already stored stays as it is. */
  async add(spans: NewSpan[]): Promise<void> {
    for (let start = 0; start < spans.length; start += ROWS_PER_INSERT) {
      const rows = spans.slice(start, start + ROWS_PER_INSERT).map(rowOf);
      await unsynced(this.#db, (tx) => insertRows(tx, 'spans', rows));
    }
  }

  async find(spanId: string): Promise<StoredSpan | null> {
    const row = await this.#db.selectFrom('spans').selectAll().where('span_id', '=', spanId).executeTakeFirst();
    return row ? spanOf(row) : null;
  }

  /** Oldest first. */
  trace(traceId: string): Promise<StoredSpan[]> {
    return this.#inOrder({ traceId });
  }

  /** The `invoke_agent` spans of a round, oldest first. They are stored before the round's workflow returns. */
  turns(incidentId: string, round: number): Promise<StoredSpan[]> {
    return this.#inOrder({ incidentId, round, operation: OPERATION.turn });
  }

  /** Newest first. */
  async list(
    filter: SpanFilter,
    page: { limit?: number | undefined; after?: string | undefined } = {},
  ): Promise<SpanPage> {
    const limit = Math.min(page.limit ?? MAX_PAGE, MAX_PAGE);
    let query = this.#db.selectFrom('spans').selectAll().where(matching(filter));
    if (page.after !== undefined) {
      const [start, spanId = ''] = page.after.split('_');
      const startMs = Number(start) || 0;
      query = query
        .where('start_ms', '<=', startMs)
        .where((where) => where('start_ms', '<', startMs).or('span_id', '<', spanId));
    }
    const rows = await query
      .orderBy('start_ms', 'desc')
      .orderBy('span_id', 'desc')
      .limit(limit + 1)
      .execute();
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return { spans: rows.slice(0, limit).map(spanOf), next: last ? `${last.start_ms}_${last.span_id}` : null };
  }

  /** Pruning spares a round's spans and transcripts while anything, such as a case set, holds it. */
  async hold(holder: string, incidentId: string, round: number): Promise<void> {
    await this.#db
      .insertInto('held_rounds')
      .values({ holder, incident_id: incidentId, round })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async release(holder: string): Promise<void> {
    await this.#db.deleteFrom('held_rounds').where('holder', '=', holder).execute();
  }

  async #inOrder(filter: SpanFilter): Promise<StoredSpan[]> {
    const rows = await this.#db.selectFrom('spans').selectAll().where(matching(filter)).limit(MAX_TRACE).execute();
    // Sorted here, since an `order by` tempts SQLite away from the index that narrows the search most.
    return rows.map(spanOf).sort((a, b) => a.startMs - b.startMs || b.durationMs - a.durationMs);
  }
}

/** The condition of a filter, for any query on the spans. */
export function matching(filter: SpanFilter): (where: ExpressionBuilder<Tables, 'spans'>) => Expression<SqlBool> {
  const { fromMs, toMs, minDurationMs } = filter;
  return (where) =>
    where.and([
      ...Object.entries(COLUMNS).flatMap(([key, [column]]) => {
        const value = filter[key as keyof Equal];
        return value === undefined ? [] : [where(column, '=', value)];
      }),
      // Every failed span has a class, and that column has an index.
      ...(filter.status === 'error' ? [where('error_class', 'is not', null)] : []),
      ...(fromMs === undefined ? [] : [where('start_ms', '>=', fromMs)]),
      ...(toMs === undefined ? [] : [where('start_ms', '<', toMs)]),
      ...(minDurationMs === undefined ? [] : [where('duration_ms', '>=', minDurationMs)]),
    ]);
}
