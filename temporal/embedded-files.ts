import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { keepPrivate } from '../store/file-lock.ts';

/** A server that has just been killed takes a moment to let go of its database. */
const RELEASE_MS = 2_000;

export function filesIn(
  folder: string,
): Record<'database' | 'log' | 'port' | 'startLock' | 'serverLock' | 'usersLock', string> {
  return {
    database: join(folder, 'temporal.db'),
    log: join(folder, 'temporal.log'),
    port: join(folder, 'temporal.port'),
    /** Held by a command while it starts the server, or waits for it to stop. */
    startLock: join(folder, 'temporal.lock'),
    /** Held by the supervisor for as long as it lives. */
    serverLock: join(folder, 'temporal-server.lock'),
    /** Shared by every command that uses the server. */
    usersLock: join(folder, 'temporal-users.lock'),
  };
}

/** Only histories are lost with it. Every open incident resumes from its record. */
export function discardDatabase(file: string): void {
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(`${file}${suffix}`, { force: true });
}

/**
 * Leaves the database as one whole file, or else discards it. The server builds its tables only where there is no file,
 * so one that is empty or half built would never heal. Nor may a write-ahead log be left for an older copy to meet.
 */
export function tidyDatabase(file: string, { check }: { check: boolean }): void {
  if (!existsSync(file) || !isUsable(file, check)) discardDatabase(file);
  rmSync(`${file}-shm`, { force: true });
}

function isUsable(file: string, mayBeDamaged: boolean): boolean {
  keepPrivate(file);
  const database = new Sqlite(file, { timeout: RELEASE_MS });
  try {
    // This fails if a server that no supervisor answers for still has it open.
    database.pragma('locking_mode = EXCLUSIVE');
    database.exec('begin exclusive; commit');
    if (mayBeDamaged && database.pragma('quick_check', { simple: true }) !== 'ok') return false;
    return database.prepare('select 1 from namespaces').get() !== undefined;
  } catch (error) {
    if (error instanceof Sqlite.SqliteError) return false;
    throw error;
  } finally {
    database.close();
  }
}
