import { type Kysely, sql } from 'kysely';
import { table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const add = (name: string, column: string, type: 'text' | 'integer'): Promise<void> =>
    db.schema.alterTable(name).addColumn(column, type).execute();
  for (const column of ['epoch', 'writer_after', 'home', 'run_id']) await add('incidents', column, 'text');
  await add('incidents', 'rested_seq', 'integer');
  await add('batches', 'hash', 'text');
  await add('snapshots', 'domain_version', 'text');
  await add('requests', 'pending', 'integer');
  await add('requests', 'refusal', 'text');
  await db.schema
    .createIndex('requests_pending')
    .on('requests')
    .columns(['incident_id', 'pending'])
    .where(sql.ref('pending'), 'is not', null)
    .execute();
  await table(db, 'workers', { id: 'text' }, { home: 'text', abilities: 'text', seen_at: 'text' }).execute();

  // Evidence and controls were acknowledged before they had a result, so those without one are still owed it. Their
  // order of arrival was not kept. A decision without a result was refused, or never answered.
  await sql`
    update requests set pending = 1
    where (body like '{"kind":"evidence"%' or body like '{"kind":"control"%')
      and incident_id in (select id from incidents where status != 'closed')
      and not exists (select 1 from entries where entries.request_id = requests.id and entries.incident_id = requests.incident_id)
  `.execute(db);
}
