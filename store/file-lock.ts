import { chmodSync, closeSync, existsSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';

// Node has no flock. An empty SQLite file gives one that the system releases when its holder dies, even by kill -9.

const POLL_MS = 20;
const PATIENCE_MS = 600_000;

export interface FileLock {
  release(): void;
}

/** Makes a SQLite file if there is none, and keeps it and its side files from other users. */
export function keepPrivate(file: string): void {
  // Opening a file that exists is avoided, since closing any handle on it drops this process's locks.
  if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  for (const one of [file, `${file}-wal`, `${file}-shm`]) {
    try {
      chmodSync(one, 0o600);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
}

/** Null if another holder is in the way. Any number may share a lock. */
export function tryFileLock(file: string, mode: 'shared' | 'exclusive'): FileLock | null {
  keepPrivate(file);
  const database = new Sqlite(file, { timeout: 0 });
  try {
    database.pragma('journal_mode = MEMORY');
    database.exec(mode === 'shared' ? 'begin; select * from sqlite_master' : 'begin exclusive');
    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return null;
    throw error;
  }
}

/** It finds out by taking the lock for an instant. */
export function isHeld(file: string, how: 'exclusively' | 'by anyone'): boolean {
  const lock = tryFileLock(file, how === 'exclusively' ? 'shared' : 'exclusive');
  lock?.release();
  return lock === null;
}

export async function withFileLock<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += POLL_MS) {
    const lock = tryFileLock(file, 'exclusive');
    if (lock) return work().finally(lock.release);
    // Two that wait in step could each keep the other out.
    await sleep(POLL_MS * (0.5 + Math.random()));
  }
  throw new Error(`Another process has held ${file} for ${PATIENCE_MS / 1000} s. Stop it, and try again.`);
}
