import { type Kysely, sql } from 'kysely';
import { table } from './table.ts';

const TEXT_FACETS = [
  'operation',
  'agent',
  'agent_kind',
  'activity',
  'error_class',
  'model',
  'prompt_hash',
  'plan_hash',
  'evidence_id',
];
const COUNTS = ['round', 'exchange', 'attempt', 'state_version', 'input_tokens', 'output_tokens'];

export async function up(db: Kysely<unknown>): Promise<void> {
  let spans = table(
    db,
    'spans',
    { span_id: 'text', trace_id: 'text' },
    { parent_id: 'text?', name: 'text', status: 'text', incident_id: 'text?', body: 'text' },
  )
    .addColumn('start_ms', 'double precision', (column) => column.notNull())
    .addColumn('duration_ms', 'double precision', (column) => column.notNull());
  for (const column of TEXT_FACETS) spans = spans.addColumn(column, 'text');
  for (const column of COUNTS) spans = spans.addColumn(column, 'integer');

  const statements = [
    spans,
    db.schema.createIndex('spans_by_trace').on('spans').column('trace_id'),
    db.schema.createIndex('spans_by_round').on('spans').columns(['incident_id', 'round']),
    db.schema.createIndex('spans_by_start').on('spans').column('start_ms'),
    // Most spans have few of these, and a partial index costs nothing for a row that it leaves out.
    ...TEXT_FACETS.map((column) =>
      db.schema
        .createIndex(`spans_by_${column}`)
        .on('spans')
        .columns([column, 'start_ms'])
        .where(sql.ref(column), 'is not', null),
    ),
    table(db, 'held_rounds', { incident_id: 'text', round: 'integer', holder: 'text' }, {}),
    table(db, 'counters', { name: 'text', labels: 'text' }, { since: 'text' }).addColumn(
      'value',
      'double precision',
      (column) => column.notNull(),
    ),
    table(db, 'waits', { incident_id: 'text', kind: 'text', subject: 'text' }, { since: 'text' }),
    table(db, 'export_failures', { exporter: 'text' }, { failures: 'integer', at: 'text', detail: 'text' }),
  ];
  for (const statement of statements) await statement.execute();
}
