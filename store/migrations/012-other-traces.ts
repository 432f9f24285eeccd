import type { Kysely } from 'kysely';
import { type Columns, table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const key: Columns = { trace_id: 'text', span_id: 'text' };
  const statements = [
    table(db, 'received_spans', key, {
      parent_id: 'text?',
      service: 'text',
      name: 'text',
      kind: 'text',
      agent: 'text?',
      model: 'text?',
      error_class: 'text?',
      output_id: 'text?',
      imported: 'integer',
      received_at: 'text',
    })
      .addColumn('start_ms', 'double precision', (column) => column.notNull())
      .addColumn('duration_ms', 'double precision', (column) => column.notNull())
      // The long columns come last, since SQLite reads a row from its start.
      .addColumn('body', 'text', (column) => column.notNull())
      .addColumn('content', 'text', (column) => column.notNull()),
    db.schema.createIndex('received_spans_by_start').on('received_spans').columns(['start_ms', 'span_id']),
    db.schema.createIndex('received_spans_by_service').on('received_spans').columns(['service', 'start_ms', 'span_id']),
    table(db, 'services', { name: 'text' }, {}),
    table(db, 'unjudged_spans', key, {
      service: 'text',
      output_id: 'text',
      collected: 'integer',
      attempts: 'integer',
      due_at: 'text',
    }),
    db.schema.createIndex('unjudged_spans_by_turn').on('unjudged_spans').columns(['collected', 'service', 'due_at']),
  ];
  for (const statement of statements) await statement.execute();
}
