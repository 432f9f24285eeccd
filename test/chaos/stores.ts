import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { startPostgres } from '../harness/postgres-server.ts';

const DOWN_MS = 4_000;

/** While it is in use, as SQLite's own `.backup` would. */
export async function copySqlite(file, copy) {
  rmSync(copy, { force: true });
  const database = new Sqlite(file, { timeout: 30_000 });
  await database.backup(copy, { progress: () => 2 ** 30 }).finally(() => database.close());
}

export function replaceSqlite(file, copy) {
  for (const suffix of ['', '-wal', '-shm']) rmSync(`${file}${suffix}`, { force: true });
  if (copy) copyFileSync(copy, file);
}

/** Each is backed up and restored as docs/deployment.md says. */
export const STORES = {
  async sqlite(folder) {
    const [file, copy] = [join(folder, 'data', 'muster.db'), join(folder, 'muster-backup.db')];
    return { env: {}, backUp: () => copySqlite(file, copy), restore: () => replaceSqlite(file, copy), remove() {} };
  },

  async postgres(folder) {
    const server = await startPostgres();
    const [url, dump] = [await server.emptyDatabase(), join(folder, 'muster.dump')];
    return {
      env: { MUSTER_DATABASE_URL: url },
      backUp: () => server.run('pg_dump', '--format=custom', '--file', dump, url),
      restore: () => server.run('pg_restore', '--clean', '--no-owner', '--exit-on-error', '--dbname', url, dump),
      async restart() {
        server.crash();
        await sleep(DOWN_MS);
        server.start();
      },
      remove: server.remove,
    };
  },
};
