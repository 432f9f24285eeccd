import { execFileSync, spawnSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pg from 'pg';
import which from 'which';
import { lastingPort } from './ports.ts';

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

/** PostgreSQL and PgBouncer will not run as root. */
export const ACCOUNT = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

/** For `skipIf`. In CI nothing is skipped, so a missing PostgreSQL fails there. */
export const lacksPostgres = !PROGRAMS && !process.env.CI;

/** A real PostgreSQL server of its own, on loopback. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'muster-pg-'));
  if (ACCOUNT.uid) chownSync(folder, ACCOUNT.uid, ACCOUNT.gid);
  const port = await lastingPort();
  let databases = 0;
  const asOwner = (program, ...args) =>
    execFileSync(join(PROGRAMS, program), args, { ...ACCOUNT, cwd: folder, stdio: 'pipe' });
  const control = (...args) => asOwner('pg_ctl', '--pgdata', folder, '--wait', '--log', join(folder, 'log'), ...args);
  const start = () => control('--options', `-p ${port} -h 127.0.0.1 -k ${folder}`, 'start');
  const urlOf = (database) => `postgres://muster@127.0.0.1:${port}/${database}`;
  asOwner(
    'initdb',
    '--pgdata',
    folder,
    ...'--username muster --auth trust --encoding UTF8 --no-locale --no-sync'.split(' '),
  );
  start();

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
    port,
    folder,
    remove() {
      if (existsSync(join(folder, 'postmaster.pid'))) control('--mode', 'immediate', 'stop');
      rmSync(folder, { recursive: true, force: true });
    },
    /** Sends a signal to the server and to each of its processes. */
    signal(name) {
      const postmaster = readFileSync(join(folder, 'postmaster.pid'), 'utf8').split('\n')[0];
      // Stopped first, it starts no process that the list would miss.
      spawnSync('kill', ['-s', name, postmaster]);
      const children = String(execFileSync('pgrep', ['-P', postmaster]))
        .trim()
        .split('\n');
      for (const pid of children) spawnSync('kill', ['-s', name, pid]);
    },
    /** Runs one of the server's client programs, such as `pg_dump`. */
    run: (program, ...args) => execFileSync(join(PROGRAMS, program), args, { stdio: 'pipe' }),
  };
}
