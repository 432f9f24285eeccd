import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import getPort from 'get-port';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import which from 'which';

/** Debian keeps the server's programs off PATH. */
function findPrograms() {
  const onPath = which.sync('initdb', { nothrow: true });
  if (onPath) return dirname(realpathSync(onPath));
  const versions = existsSync('/usr/lib/postgresql') ? readdirSync('/usr/lib/postgresql') : [];
  return versions
    .map((version) => join('/usr/lib/postgresql', version, 'bin'))
    .find((bin) => existsSync(join(bin, 'initdb')));
}

const PROGRAMS = findPrograms();

/** For `skipIf`. In CI nothing is skipped, so a missing PostgreSQL fails there. */
export const lacksPostgres = !PROGRAMS && !process.env.CI;

/** A real PostgreSQL server of its own, on loopback, for the tests of the enclosing `describe`. */
export function usePostgres() {
  // PostgreSQL will not run as root.
  const account = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  let folder;
  let port;
  let databases = 0;
  const asOwner = (program, ...args) =>
    execFileSync(join(PROGRAMS, program), args, { ...account, cwd: folder, stdio: 'pipe' });
  const control = (...args) => asOwner('pg_ctl', '--pgdata', folder, '--wait', '--log', join(folder, 'log'), ...args);
  const start = () => control('--options', `-p ${port} -h 127.0.0.1 -k ${folder}`, 'start');
  const urlOf = (database) => `postgres://muster@127.0.0.1:${port}/${database}`;

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'muster-pg-'));
    if (account.uid) chownSync(folder, account.uid, account.gid);
    port = await getPort({ host: '127.0.0.1' });
    asOwner(
      'initdb',
      '--pgdata',
      folder,
      '--username',
      'muster',
      '--auth',
      'trust',
      '--encoding',
      'UTF8',
      '--no-locale',
      '--no-sync',
    );
    start();
  });
  afterAll(() => {
    control('--mode', 'immediate', 'stop');
    rmSync(folder, { recursive: true, force: true });
  });

  return {
    /** The URL of a new, empty database. */
    async emptyDatabase() {
      const name = `test_${++databases}`;
      const client = new pg.Client(urlOf('postgres'));
      await client.connect();
      await client.query(`create database ${name}`).finally(() => client.end());
      return urlOf(name);
    },
    crash: () => control('--mode', 'immediate', 'stop'),
    start,
    /** Runs one of the server's client programs, such as `pg_dump`. */
    run: (program, ...args) => execFileSync(join(PROGRAMS, program), args, { stdio: 'pipe' }),
  };
}
