import { type Kysely, sql } from 'kysely';
import { table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const statements = [
    table(
      db,
      'simulators',
      { id: 'text' },
      {
        name: 'text',
        url: 'text',
        version: 'text',
        problem: 'text?',
        added_at: 'text',
        added_by: 'text',
        removed_at: 'text?',
        removed_by: 'text?',
      },
    ),
    db.schema
      .createIndex('simulators_by_name')
      .on('simulators')
      .column('name')
      .unique()
      .where(sql.ref('removed_at'), 'is', null),
    table(db, 'forecasts', { question: 'text', incident_id: 'text' }, { answer: 'text' }),
    db.schema.createIndex('forecasts_by_incident').on('forecasts').column('incident_id'),
    db.schema.alterTable('remote_agents').addColumn('tenant', 'text', (column) => column.notNull().defaultTo('')),
  ];
  for (const statement of statements) await statement.execute();
}
