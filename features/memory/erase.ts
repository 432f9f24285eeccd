import { sql } from 'kysely';
import { dialectOf } from '../../store/dialect.ts';
import type { Eraser } from '../../store/erasures.ts';

export const eraseMemories: Eraser = async (tx, incidentId) => {
  const { numDeletedRows } = await tx
    .deleteFrom('memories')
    .where('incident_id', '=', incidentId)
    .executeTakeFirstOrThrow();
  if (numDeletedRows === 0n) return;
  await tx
    .deleteFrom('embeddings')
    .where('text_hash', 'not in', tx.selectFrom('memories').select('text_hash'))
    .execute();
  // SQLite's indexes only mark words as deleted, until they are merged.
  for (const index of dialectOf(tx) === 'sqlite' ? ['memory_words', 'memory_all_words'] : [])
    await sql`insert into ${sql.table(index)} (${sql.ref(index)}) values ('optimize')`.execute(tx);
};
