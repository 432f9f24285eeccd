import type { Kysely } from 'kysely';
import { table } from './table.ts';

export async function up(db: Kysely<unknown>): Promise<void> {
  await table(
    db,
    'erasures',
    { id: 'text' },
    { at: 'text', erased_by: 'text', forked_from: 'text?', sweep_at: 'text?' },
  ).execute();
}
