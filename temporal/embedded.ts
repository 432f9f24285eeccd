import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../files/package-path.ts';
import { type FileLock, isHeld, tryFileLock, withFileLock } from '../store/file-lock.ts';
import { discardDatabase, filesIn } from './embedded-files.ts';
import { lastingPortIn } from './lasting-port.ts';
import { obtainTemporal } from './program.ts';
import { isListening } from './server-process.ts';

const WATCH_INTERVAL_MS = 500;
const POLL_MS = 20;
const PATIENCE_MS = 60_000;

interface EmbeddedServer {
  address: string;
  folder: string;
  startAfresh(): Promise<void>;
  /** If no other command uses the server, it has stopped by the time that this resolves. */
  release(): Promise<void>;
}

type Files = ReturnType<typeof filesIn>;

/** Starts the data folder's server, or attaches to the one that runs. `supervisor.ts` says how there is only ever one. */
export async function useEmbeddedServer(dataFolder: string, env: NodeJS.ProcessEnv): Promise<EmbeddedServer> {
  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  const folder = await realpath(dataFolder);
  const files = filesIn(folder);
  const alone = <Result>(work: () => Promise<Result>): Promise<Result> => withFileLock(files.startLock, work);

  let use = null as FileLock | null;
  const attach = async (): Promise<void> => {
    const earlier = use;
    use = await until(`${files.usersLock} to be free`, () => tryFileLock(files.usersLock, 'shared'));
    earlier?.release();
  };
  const port = await alone(async () => {
    // While others are attached, a server that has just died must come back where they look for it.
    const isShared = isHeld(files.usersLock, 'by anyone');
    await attach();
    const isKept = isShared || isHeld(files.serverLock, 'exclusively');
    const chosen =
      (isKept && Number(await readFile(files.port, 'utf8').catch(() => ''))) || (await lastingPortIn(12_000, 19_999));
    await writeFile(files.port, String(chosen), { mode: 0o600 });
    await chmod(files.port, 0o600);
    await ensureRunning(folder, files, chosen, env);
    return chosen;
  }).catch((error: unknown) => {
    use?.release();
    throw error;
  });

  let isReviving = false;
  const revive = async (): Promise<void> => {
    if (isReviving || isHeld(files.serverLock, 'exclusively')) return;
    isReviving = true;
    await alone(async () => {
      if (!use) return;
      // Someone may have deleted the lock and the port's file, along with the database.
      await attach();
      await writeFile(files.port, String(port), { mode: 0o600 });
      await ensureRunning(folder, files, port, env);
    }).finally(() => {
      isReviving = false;
    });
  };
  const watch = setInterval(() => revive().catch(() => {}), WATCH_INTERVAL_MS).unref();

  return {
    address: `127.0.0.1:${port}`,
    folder,
    startAfresh: async () => discardDatabase(files.database),
    release: () =>
      alone(async () => {
        clearInterval(watch);
        use?.release();
        use = null;
        const isNeeded = (): boolean => isHeld(files.usersLock, 'by anyone') && !isHeld(files.usersLock, 'exclusively');
        await until(
          'the embedded Temporal server to stop',
          () => !isHeld(files.serverLock, 'exclusively') || isNeeded(),
        );
      }),
  };
}

/** A server that fails at its start is tried once more, on a new database. */
async function ensureRunning(folder: string, files: Files, port: number, env: NodeJS.ProcessEnv): Promise<void> {
  const isUp = (): Promise<boolean> => isListening(port);
  const hasSupervisor = (): boolean => isHeld(files.serverLock, 'exclusively');
  await until('the embedded Temporal server to start', async () => !hasSupervisor() || (await isUp()));
  if (hasSupervisor()) return;
  const program = resolve(await obtainTemporal(env));
  for (const isRetry of [false, true]) {
    if (isRetry && !(await isUp())) discardDatabase(files.database);
    // It has a process group of its own, since other commands may still need it when this one gets Ctrl-C.
    const args = [packagePath('dist', 'temporal', 'supervisor.js'), folder, program, String(port)];
    const { PATH, HOME } = process.env;
    const supervisor = spawn(process.execPath, args, {
      detached: true,
      stdio: 'ignore',
      cwd: '/',
      env: { PATH, HOME },
    });
    await once(supervisor, 'spawn');
    supervisor.unref();
    const hasEnded = (): boolean => (supervisor.exitCode ?? supervisor.signalCode) !== null;
    await until('the embedded Temporal server to start', async () => hasEnded() || (hasSupervisor() && (await isUp())));
    if (!hasEnded()) return;
  }
  const log = await readFile(files.log, 'utf8').catch(() => '');
  throw new Error(`The embedded Temporal server did not start. ${files.log} says:\n${log.slice(-1000)}`);
}

async function until<Found>(what: string, probe: () => Found | null | false | Promise<Found | false>): Promise<Found> {
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += POLL_MS) {
    const found = await probe();
    if (found) return found;
    await sleep(POLL_MS);
  }
  throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${what}.`);
}
