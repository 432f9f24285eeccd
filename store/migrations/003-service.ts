import { type Kysely, sql } from 'kysely';
import { table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const incidents = db.schema.alterTable('incidents');
  const statements = [
    table(
      db,
      'tokens',
      { id: 'text' },
      {
        hash: 'text',
        name: 'text',
        role: 'text',
        created_at: 'text',
        created_by: 'text',
        revoked_at: 'text?',
        revoked_by: 'text?',
      },
    ),
    db.schema.createIndex('tokens_by_hash').on('tokens').column('hash').unique(),
    table(db, 'passes', { hash: 'text' }, { kind: 'text', token_hash: 'text', expires_at: 'text' }),
    table(db, 'writes', { kind: 'text', id: 'text' }, { hash: 'text', made_by: 'text', at: 'text', memo: 'text' }),
    table(db, 'webhook', { id: 'integer' }, { url: 'text?', secret: 'text', set_by: 'text', set_at: 'text' }),
    table(
      db,
      'deliveries',
      { id: 'text' },
      {
        type: 'text',
        incident_id: 'text?',
        body: 'text',
        status: 'text',
        attempts: 'integer',
        created_at: 'text',
        due_at: 'text',
        problem: 'text?',
      },
    ),
    db.schema.createIndex('deliveries_by_due').on('deliveries').columns(['status', 'due_at']),
    db.schema.createIndex('deliveries_by_age').on('deliveries').column('created_at'),
    table(db, 'plan_mentions', { plan_hash: 'text' }, { incident_id: 'text', seq: 'integer' }),

    incidents.addColumn('agent_kinds', 'text', (column) => column.notNull().defaultTo('[]')),
    incidents.addColumn('indexed_seq', 'integer', (column) => column.notNull().defaultTo(0)),
    db.schema.createIndex('incidents_by_status').on('incidents').columns(['status', 'opened_at', 'id']),
    db.schema.createIndex('incidents_by_change').on('incidents').columns(['status', 'updated_at']),
    db.schema.createIndex('attempts_failed').on('attempts').column('at').where(sql.ref('error_class'), 'is not', null),
    db.schema
      .createIndex('steps_usage')
      .on('steps')
      .columns(['incident_id', 'model_calls', 'input_tokens', 'output_tokens']),
  ];
  for (const statement of statements) await statement.execute();
}
