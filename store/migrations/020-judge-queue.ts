import { type Kysely, sql } from 'kysely';

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable('unjudged_rounds').addColumn('due_at', 'text').execute();
  await db.schema
    .alterTable('unjudged_rounds')
    .addColumn('post_attempt', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
  await db.schema.createIndex('unjudged_rounds_by_due').on('unjudged_rounds').column('due_at').execute();
  await sql`
    update unjudged_rounds set due_at = since
    where incident_id in (select id from incidents where setup like '%"afterRound":{"evaluation"%')`.execute(db);
}
