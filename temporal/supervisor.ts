import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type FileLock, tryFileLock } from '../store/file-lock.ts';
import { filesIn, tidyDatabase } from './embedded-files.ts';
import { spawnServer, TUNING } from './server-process.ts';

// A process of its own, which answers for a data folder's Temporal server. It holds the folder's server lock, so there
// is never a second server, and it stops the server once no command uses it, however the last of them ended.

const POLL_MS = 40;
/** Commands test the lock by taking it for an instant. */
const LOCK_ATTEMPTS = 25;

const [folder = '', program = '', port] = process.argv.slice(2);
const files = filesIn(folder);

async function takeServerLock(): Promise<FileLock | null> {
  for (let attempt = 1; attempt <= LOCK_ATTEMPTS; attempt += 1) {
    const lock = tryFileLock(files.serverLock, 'exclusive');
    if (lock) return lock;
    await sleep(POLL_MS);
  }
  return null;
}

function inodeOf(file: string): number | undefined {
  return statSync(file, { throwIfNoEntry: false })?.ino;
}

/** Until the server dies, its database is deleted or replaced, or it has no user left. Then no new one can attach. */
async function supervise(): Promise<void> {
  tidyDatabase(files.database, { check: true });
  const server = spawnServer({
    program,
    databaseFile: files.database,
    logFile: files.log,
    port: Number(port),
    tuning: TUNING,
  });
  const ended = server.ended.then(() => true);
  let database: number | undefined;
  try {
    for (let done = false; !done; ) {
      done = await Promise.race([ended, sleep(POLL_MS, false)]);
      database ??= inodeOf(files.database);
      done ||= database !== inodeOf(files.database) || tryFileLock(files.usersLock, 'exclusive') !== null;
    }
  } finally {
    await server.kill();
  }
  tidyDatabase(files.database, { check: database !== inodeOf(files.database) });
}

const lock = await takeServerLock();
if (lock) await supervise().finally(lock.release);
