import type { Kysely } from 'kysely';
import { table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  const rest = { state_version: 'integer', stage: 'text', at: 'text', body: 'text' } as const;
  await table(db, 'advisories', { incident_id: 'text', id: 'text' }, rest).execute();
  await db.schema.createIndex('advisories_by_age').on('advisories').column('at').execute();
}
