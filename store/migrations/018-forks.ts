import type { Kysely } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable('incidents').addColumn('forked_from', 'text').execute();
  await db.schema.createIndex('incidents_by_parent').on('incidents').column('forked_from').execute();
}
