import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { GEN_AI, OPERATION } from '../otel/names.ts';
import { dialectOf } from './dialect.ts';
import { type StoredSpan, spanOf } from './span-row.ts';
import { matching, type SpanFilter } from './spans.ts';
import type { Database } from './tables.ts';

/** Quantiles are taken over the latest of them. */
const DURATIONS_READ = 50_000;

const KINDS = {
  round: sql<SqlBool>`operation = ${OPERATION.round}`,
  turn: sql<SqlBool>`operation = ${OPERATION.turn}`,
  model: sql<SqlBool>`operation = ${OPERATION.chat}`,
  tool: sql<SqlBool>`operation = ${OPERATION.tool}`,
  activity: sql<SqlBool>`activity is not null`,
  /** A turn can fail, by a refusal or a timeout, with no attempt failing. */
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
  activity: string | null;
  agent: string | null;
  agentKind: string | null;
  errorClass: string | null;
  count: number;
}

export interface TokenCount {
  bucket: number;
  model: string;
  /** Cache reads and writes included. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The calls that were answered, and whose server reported no usage. */
  withoutUsage: number;
}

/** The health page's figures, and the spans behind each. */
export class SpanFigures {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Newest first. */
  async behind(
    { kind, failed, outsideRounds, ...filter }: KindFilter,
    limit: number,
    below?: Pick<StoredSpan, 'startMs' | 'spanId'>,
  ): Promise<StoredSpan[]> {
    let query = this.#db.selectFrom('spans').selectAll().where(matching(filter));
    if (kind) query = query.where(KINDS[kind]);
    if (failed !== undefined) query = query.where('error_class', failed ? 'is not' : 'is', null);
    if (outsideRounds) query = query.where('round', 'is', null);
    if (below) query = query.where(sql<SqlBool>`(start_ms, span_id) < (${below.startMs}, ${below.spanId})`);
    return (await query.orderBy('start_ms', 'desc').orderBy('span_id', 'desc').limit(limit).execute()).map(spanOf);
  }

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
      .groupBy(['bucket', 'activity', 'agent', 'agent_kind', 'error_class'])
      .execute();
    return rows.map((row) => ({ ...row, count: Number(row.count) }));
  }

  durations(kind: 'round' | 'model', buckets: Buckets): Promise<{ bucket: number; ms: number }[]> {
    return this.#db
      .selectFrom('spans')
      .select([bucketOf(buckets).as('bucket'), 'duration_ms as ms'])
      .where('start_ms', '>=', buckets.fromMs)
      .where(KINDS[kind])
      .orderBy('start_ms', 'desc')
      .limit(DURATIONS_READ)
      .execute();
  }

  async tokens(buckets: Buckets): Promise<TokenCount[]> {
    const sum = (value: RawBuilder<unknown>): RawBuilder<number> => sql`cast(coalesce(sum(${value}), 0) as float)`;
    const attribute = (name: string): RawBuilder<unknown> =>
      dialectOf(this.#db) === 'postgres'
        ? sql`cast(cast(body as json) -> 'attributes' ->> cast(${name} as text) as bigint)`
        : sql`json_extract(body, ${`$.attributes."${name}"`})`;
    const rows = await this.#db
      .selectFrom('spans')
      .select([
        bucketOf(buckets).as('bucket'),
        'model',
        sum(sql`input_tokens`).as('input'),
        sum(sql`output_tokens`).as('output'),
        sum(attribute(GEN_AI.cacheReadTokens)).as('cacheRead'),
        sum(attribute(GEN_AI.cacheWriteTokens)).as('cacheWrite'),
        sum(sql`case when input_tokens is null and status = 'ok' then 1 end`).as('withoutUsage'),
      ])
      .where('start_ms', '>=', buckets.fromMs)
      .where(KINDS.model)
      .groupBy(['bucket', 'model'])
      .execute();
    return rows.map((row) => ({ ...row, model: row.model ?? '' }));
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

function bucketOf({ fromMs, bucketMs }: Buckets): RawBuilder<number> {
  return sql`floor((start_ms - ${fromMs}) / ${bucketMs})`;
}
