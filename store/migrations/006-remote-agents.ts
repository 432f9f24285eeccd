import { type Kysely, sql } from 'kysely';
import { table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  await table(
    db,
    'remote_agents',
    { id: 'text' },
    {
      name: 'text',
      url: 'text',
      endpoint: 'text',
      public_key: 'text',
      description: 'text',
      skills: 'text',
      added_at: 'text',
      added_by: 'text',
      removed_at: 'text?',
      removed_by: 'text?',
    },
  ).execute();
  await db.schema
    .createIndex('remote_agents_by_name')
    .on('remote_agents')
    .column('name')
    .unique()
    .where(sql.ref('removed_at'), 'is', null)
    .execute();
}
