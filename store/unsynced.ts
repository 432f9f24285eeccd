import { sql } from 'kysely';
import { dialectOf } from './dialect.ts';
import type { Database } from './tables.ts';

/**
 * A transaction that does not wait for the disk. It survives a killed process, and reaches the disk no later than the
 * next ordinary one does. A power cut before that loses it whole, so it is only for what is then made again, and for telemetry.
 */
export function unsynced<Result>(db: Database, work: (tx: Database) => Promise<Result>): Promise<Result> {
  if (dialectOf(db) === 'postgres') {
    return db.transaction().execute(async (tx) => {
      await sql`set local synchronous_commit = off`.execute(tx);
      return work(tx);
    });
  }
  return db.connection().execute(async (connection) => {
    await sql`pragma synchronous = normal`.execute(connection);
    try {
      return await connection.transaction().execute(work);
    } finally {
      await sql`pragma synchronous = full`.execute(connection);
    }
  });
}
