import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { OPERATION } from '../otel/names.ts';
import { PERSON } from '../protocol/seat.ts';
import { dialectOf } from './dialect.ts';
import { ownUsage, type Ranking, rankOf } from './span-rank.ts';
import { type StoredSpan, spanOf } from './span-row.ts';
import { matching, type SpanFilter } from './spans.ts';
import type { Database } from './tables.ts';

/** Quantiles are taken over the latest of them. */
export const DURATIONS_READ = 50_000;

const KINDS = {
  round: sql<SqlBool>`operation = ${OPERATION.round}`,
  turn: sql<SqlBool>`operation = ${OPERATION.turn}`,
  model: sql<SqlBool>`operation = ${OPERATION.chat}`,
  tool: sql<SqlBool>`operation = ${OPERATION.tool}`,
  activity: sql<SqlBool>`activity is not null`,
  /** A turn can fail, by running out of steps or tokens, with no attempt failing. */
  work: sql<SqlBool>`(activity is not null or operation = ${OPERATION.turn})`,
};

type KindFilter = SpanFilter & {
  kind?: keyof typeof KINDS | undefined;
  failed?: boolean | undefined;
  /** Only the spans of the incident's own workflow. */
  outsideRounds?: boolean;
};

export interface Buckets {
  fromMs: number;
  bucketMs: number;
}

export interface WorkCount {
  bucket: number;
  /** Null for a turn. */
  activity: string | null;
  agent: string | null;
  agentKind: string | null;
  errorClass: string | null;
  count: number;
}

export interface TurnDuration {
  agent: string | null;
  agentKind: string | null;
  model: string | null;
  errorClass: string | null;
  ms: number;
}

/** The health page's figures, and the spans behind each. */
export class SpanFigures {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The highest rank first, which by default is the newest. */
  async behind(
    { kind, failed, outsideRounds, ...filter }: KindFilter,
    limit: number,
    { below, ...ranking }: Ranking = {},
  ): Promise<(StoredSpan & { rank: number })[]> {
    const rank = rankOf(ranking, ownUsage(this.#db));
    let query = this.#db.selectFrom('spans').selectAll().select(rank.as('rank')).where(matching(filter));
    if (kind) query = query.where(KINDS[kind]);
    if (failed !== undefined) query = query.where('error_class', failed ? 'is not' : 'is', null);
    if (outsideRounds) query = query.where('round', 'is', null);
    if (below) query = query.where(sql<SqlBool>`(${rank}, span_id) < (${below.rank}, ${below.spanId})`);
    const rows = await query.orderBy('rank', 'desc').orderBy('span_id', 'desc').limit(limit).execute();
    return rows.map((row) => ({ ...spanOf(row), rank: row.rank }));
  }

  /** What was cut short neither worked nor failed, and is left out. */
  async work(buckets: Buckets): Promise<WorkCount[]> {
    const rows = await this.#db
      .selectFrom('spans')
      .select(({ fn }) => [
        bucketOf(buckets).as('bucket'),
        'activity',
        'agent',
        'agent_kind as agentKind',
        'error_class as errorClass',
        fn.countAll().as('count'),
      ])
      .where('start_ms', '>=', buckets.fromMs)
      .where(KINDS.work)
      .where('status', '!=', 'cancelled')
      .groupBy(['bucket', 'activity', 'agent', 'agent_kind', 'error_class'])
      .execute();
    return rows.map((row) => ({ ...row, count: Number(row.count) }));
  }

  /** Of the rounds that no person took part in. */
  roundDurations(buckets: Buckets): Promise<{ bucket: number; ms: number }[]> {
    const ofPeople = this.#db
      .selectFrom('spans as turns')
      .select(sql`turns.incident_id || '/' || turns.round`.as('round'))
      .where('turns.agent_kind', '=', PERSON)
      .where('turns.start_ms', '>=', buckets.fromMs)
      .where('turns.incident_id', 'is not', null)
      .where('turns.round', 'is not', null);
    return this.#db
      .selectFrom('spans')
      .select([bucketOf(buckets).as('bucket'), 'duration_ms as ms'])
      .where('start_ms', '>=', buckets.fromMs)
      .where(KINDS.round)
      .where(sql<SqlBool>`incident_id || '/' || round not in ${ofPeople}`)
      .orderBy('start_ms', 'desc')
      .limit(DURATIONS_READ)
      .execute();
  }

  /** Of the agents' turns that ran to their end. */
  turnDurations(fromMs: number): Promise<TurnDuration[]> {
    return this.#db
      .selectFrom('spans')
      .select(['agent', 'agent_kind as agentKind', 'model', 'error_class as errorClass', 'duration_ms as ms'])
      .where('start_ms', '>=', fromMs)
      .where(KINDS.turn)
      .where('status', '!=', 'cancelled')
      .where('agent_kind', '!=', PERSON)
      .orderBy('start_ms', 'desc')
      .limit(DURATIONS_READ)
      .execute();
  }

  async storeSize(): Promise<{ bytes: number; incidents: number; entries: number; spans: number }> {
    const bytes =
      dialectOf(this.#db) === 'postgres'
        ? sql`pg_database_size(current_database())`
        : sql`(select page_count * page_size from pragma_page_count(), pragma_page_size())`;
    const row = await this.#db
      .selectFrom('incidents')
      .select(({ fn }) => [
        bytes.as('bytes'),
        fn.countAll().as('incidents'),
        fn.sum('seq').as('entries'),
        sql`(select count(*) from spans)`.as('spans'),
      ])
      .executeTakeFirstOrThrow();
    return {
      bytes: Number(row.bytes),
      incidents: Number(row.incidents),
      entries: Number(row.entries),
      spans: Number(row.spans),
    };
  }
}

export function bucketOf({ fromMs, bucketMs }: Buckets): RawBuilder<number> {
  return sql`floor((start_ms - ${fromMs}) / ${bucketMs})`;
}
