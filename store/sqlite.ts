import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { type CompiledQuery, type DatabaseConnection, Kysely, SqliteDialect, sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { keepPrivate, withFileLock } from './file-lock.ts';
import { migrate } from './migrate.ts';
import { StoreUnavailable } from './outage.ts';
import type { Database, Tables } from './tables.ts';

/** SQLite waits for a lock by holding the event loop, so it is given only a moment, and the rest is waited out here. */
const BUSY_BLOCK_MS = 20;
const BUSY_PAUSE_MS = 5;
const BUSY_PATIENCE_MS = 4_000;
const START_PATIENCE_MS = 60_000;
const OUTAGE_CODES = /^SQLITE_(BUSY|FULL|IOERR|CANTOPEN|READONLY|NOMEM|PROTOCOL)/;
const STATEMENTS_KEPT = 300;

/** Kysely prepares each query anew, which costs more than running most of them. */
function reusingStatements(database: Sqlite.Database): Sqlite.Database {
  const prepare = database.prepare.bind(database);
  const kept = new LRUCache<string, Sqlite.Statement>({ max: STATEMENTS_KEPT, memoMethod: (text) => prepare(text) });
  return Object.assign(database, { prepare: (text: string) => kept.memo(text) });
}

/** All of a process's queries share one connection. So once one has run out of patience, those behind it have too. */
function classingOutages(connection: DatabaseConnection, database: Sqlite.Database): void {
  const execute = connection.executeQuery.bind(connection);
  let busy: { sinceMs: number; lastMs: number } | null = null;
  connection.executeQuery = async <Row>(query: CompiledQuery) => {
    // SQLite rolls back by itself when the disk is full, and a second rollback's error would hide the cause.
    if (query.sql === 'rollback' && !database.inTransaction) return { rows: [] };
    for (;;) {
      try {
        const result = await execute<Row>(query);
        if (/^(insert|update|delete)/.test(query.sql)) busy = null;
        return result;
      } catch (error) {
        if (!(error instanceof Sqlite.SqliteError) || !OUTAGE_CODES.test(error.code)) throw error;
        const lastMs = performance.now();
        busy = { sinceMs: busy && lastMs - busy.lastMs < BUSY_PATIENCE_MS ? busy.sinceMs : lastMs, lastMs };
        if (error.code !== 'SQLITE_BUSY' || lastMs - busy.sinceMs > BUSY_PATIENCE_MS)
          throw new StoreUnavailable(error.message);
        await sleep(BUSY_PAUSE_MS);
      }
    }
  };
}

export function openSqlite(file: string): Promise<Database> {
  // It holds the signing secret and every agent's observations. SQLite gives its side files the same mode.
  keepPrivate(file);
  // Kysely takes no lock to migrate SQLite, and two commands may start at once.
  return withFileLock(`${file}.lock`, async () => {
    const database = new Sqlite(file, { timeout: START_PATIENCE_MS });
    const db = new Kysely<Tables>({
      dialect: new SqliteDialect({
        database: reusingStatements(database),
        onCreateConnection: async (connection) => classingOutages(connection, database),
      }),
    });
    try {
      database.pragma('journal_mode = WAL');
      database.pragma('synchronous = FULL');
      // Nor does it use a transaction, without which a kill would leave half a migration behind.
      await sql`begin immediate`.execute(db);
      await migrate(db);
      await sql`commit`.execute(db);
      database.pragma(`busy_timeout = ${BUSY_BLOCK_MS}`);
      return db;
    } catch (error) {
      database.close();
      throw error;
    }
  });
}
