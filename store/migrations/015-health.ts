import { type Kysely, sql } from 'kysely';
import { dialectOf } from '../dialect.ts';
import { table } from './table.ts';

const TOKENS = ['input_tokens', 'output_tokens', 'cache_read_tokens', 'cache_write_tokens'];

export async function up(db: Kysely<unknown>): Promise<void> {
  let calls = table(
    db,
    'model_calls',
    { id: 'text' },
    { purpose: 'text', kind: 'text?', model: 'text', error_class: 'text?', without_usage: 'integer' },
  )
    .addColumn('start_ms', 'double precision', (column) => column.notNull())
    .addColumn('duration_ms', 'double precision');
  for (const name of TOKENS) calls = calls.addColumn(name, 'integer', (column) => column.notNull());

  const statements = [
    calls,
    db.schema.createIndex('model_calls_by_start').on('model_calls').column('start_ms'),
    table(db, 'objective_minutes', { minute: 'integer', objective: 'text' }, { met: 'integer', missed: 'integer' }),
    ...TOKENS.map((name) => db.schema.alterTable('received_spans').addColumn(name, 'integer')),
    ...['identity', 'started_at'].map((name) => db.schema.alterTable('workers').addColumn(name, 'text')),
    ...['retired', 'gone_at', 'paused_until'].map((name) => db.schema.alterTable('webhook').addColumn(name, 'text')),
    db.schema.alterTable('deliveries').addColumn('sending', 'integer', (column) => column.notNull().defaultTo(0)),
  ];
  for (const statement of statements) await statement.execute();
  await copyAttempts(db);
}

/** An attempt with neither usage nor an error never ended. An answer that was rejected later was a call that worked. */
async function copyAttempts(db: Kysely<unknown>): Promise<void> {
  const startMs =
    dialectOf(db) === 'postgres'
      ? sql`extract(epoch from cast(a.at as timestamptz)) * 1000`
      : sql`round((julianday(a.at) - 2440587.5) * 86400000)`;
  const tokens = sql.join(TOKENS.map((name) => sql.ref(name)));
  await sql`
    insert into model_calls (id, purpose, model, error_class, without_usage, start_ms, duration_ms, ${tokens})
    select
      cast(row_number() over () as text),
      case when a.exchange = 0 then 'advisory' else 'turn' end,
      a.model,
      nullif(a.error_class, 'invalid-output'),
      case when a.estimated_tokens > 0 then 1 else 0 end,
      ${startMs},
      (select max(duration_ms) from spans where spans.span_id = a.span_id),
      ${tokens}
    from attempts as a
    where a.model is not null
      and (a.error_class is not null or a.input_tokens + a.output_tokens + a.estimated_tokens > 0)
  `.execute(db);
}
