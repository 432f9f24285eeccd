import type { Kysely } from 'kysely';
import { table } from './table.ts';

/** Its follower has no cursor yet, and so fills it from every record. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await table(db, 'memory_traits', { trait: 'text', incident_id: 'text' }, {}).execute();
}
