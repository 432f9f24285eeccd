import { type Kysely, sql } from 'kysely';
import { table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  await table(db, 'cursors', { follower: 'text', incident_id: 'text' }, { seq: 'integer', memo: 'text' }).execute();
  // These tables were written with each append, so they are level with the records. The webhook's was not.
  for (const follower of ['memory', 'backlog', 'advisories']) {
    await sql`insert into cursors select ${sql.lit(follower)}, id, seq, 'null' from incidents`.execute(db);
  }
  await sql`insert into cursors select 'counters', id, seq, head from incidents`.execute(db);
  await sql`insert into cursors select 'plan-mentions', id, indexed_seq, 'null' from incidents`.execute(db);
  await db.schema.alterTable('incidents').dropColumn('indexed_seq').execute();
  await db.schema.alterTable('workers').addColumn('incident_id', 'text').execute();
  await db.schema.createIndex('incidents_by_update').on('incidents').column('updated_at').execute();
  await db.schema
    .alterTable('attempts')
    .addColumn('late', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();

  // Snapshots only save work, and the names of their fields have changed.
  await sql`delete from snapshots`.execute(db);

  await db.schema.alterTable('incidents').renameColumn('brief', 'setup').execute();
  const { rows } = await sql<{ id: string; setup: string }>`select id, setup from incidents`.execute(db);
  for (const { id, setup } of rows) {
    const { audiences, unjudged, ...kept } = JSON.parse(setup);
    const afterCommit = audiences?.length ? { advisories: { audiences } } : {};
    const moved = JSON.stringify({ ...kept, afterRound: unjudged ? {} : { evaluation: {} }, afterCommit });
    await sql`update incidents set setup = ${moved} where id = ${id}`.execute(db);
  }
}
