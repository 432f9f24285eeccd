import type { Kysely } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable('attempts')
    .addColumn('estimated_tokens', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
}
