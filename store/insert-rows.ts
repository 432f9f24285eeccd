import { CompiledQuery } from 'kysely';
import { dialectOf } from './dialect.ts';
import type { Database, Tables } from './tables.ts';

/**
 * Inserts the rows that are not there yet. All must have the same keys in the same order. For wide rows, building and
 * preparing a statement for each batch costs SQLite several times what running one statement for each row does.
 */
export async function insertRows<Name extends keyof Tables>(
  tx: Database,
  name: Name,
  rows: Tables[Name][],
): Promise<void> {
  const insert = (some: Tables[Name][]): CompiledQuery =>
    tx
      .insertInto(name)
      .values(some as never)
      .onConflict((conflict) => conflict.doNothing())
      .compile();
  if (dialectOf(tx) === 'postgres') return void (await tx.executeQuery(insert(rows)));
  const { sql } = insert(rows.slice(0, 1));
  for (const row of rows) await tx.executeQuery(CompiledQuery.raw(sql, Object.values(row)));
}
