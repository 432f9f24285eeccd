import { closeSync, existsSync, openSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { Kysely, SqliteDialect, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { withFileLock } from './file-lock.ts';
import { migrate } from './migrate.ts';
import type { Database, Tables } from './tables.ts';

const BUSY_TIMEOUT_MS = 10_000;
const STATEMENTS_KEPT = 300;

/** Kysely prepares each query anew, which costs more than running most of them. */
function reusingStatements(database: Sqlite.Database): Sqlite.Database {
  const prepare = database.prepare.bind(database);
  const kept = new LRUCache<string, Sqlite.Statement>({ max: STATEMENTS_KEPT, memoMethod: (text) => prepare(text) });
  return Object.assign(database, { prepare: (text: string) => kept.memo(text) });
}

export function openSqlite(file: string): Promise<Database> {
  // It holds the signing secret and every agent's observations. SQLite gives its side files the same mode.
  // Opening a file that exists is avoided, since closing any handle on it drops this process's locks.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  // Kysely takes no lock to migrate SQLite, and two commands may start at once.
  return withFileLock(`${file}.lock`, async () => {
    const database = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
    const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: reusingStatements(database) }) });
    try {
      database.pragma('journal_mode = WAL');
      database.pragma('synchronous = FULL');
      // Nor does it use a transaction, without which a kill would leave half a migration behind.
      await sql`begin immediate`.execute(db);
      await migrate(db);
      await sql`commit`.execute(db);
      return db;
    } catch (error) {
      database.close();
      throw error;
    }
  });
}
