import { mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import getPort from 'get-port';
import { type FileLock, tryFileLock, withFileLock } from '../store/file-lock.ts';
import { obtainTemporal } from './program.ts';
import { awaitListening, findServer, isListening, spawnServer, stopServer, TUNING } from './server-process.ts';

const WATCH_INTERVAL_MS = 1_000;

interface EmbeddedServer {
  address: string;
  /** Stops the server, unless another command still uses it. */
  release(): Promise<void>;
}

/**
 * Starts the data folder's server, or attaches to the one that runs, whether another command started it or a killed one
 * left it behind. Each user holds a shared lock, and so the one that can lock all others out is the last.
 */
export async function useEmbeddedServer(dataFolder: string, env: NodeJS.ProcessEnv): Promise<EmbeddedServer> {
  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  const folder = await realpath(dataFolder);
  const databaseFile = join(folder, 'temporal.db');
  const logFile = join(folder, 'temporal.log');
  const portFile = join(folder, 'temporal.port');
  const usersFile = join(folder, 'temporal-users.lock');
  const alone = <Result>(work: () => Promise<Result>): Promise<Result> =>
    withFileLock(join(folder, 'temporal.lock'), work);

  function isUnused(): boolean {
    const lock = tryFileLock(usersFile, 'exclusive');
    lock?.release();
    return lock !== null;
  }

  async function ensureRunning(port: number): Promise<number> {
    const server =
      (await findServer(databaseFile)) ??
      (await spawnServer({
        program: await obtainTemporal(env),
        databaseFile,
        logFile,
        port,
        tuning: TUNING,
      }));
    await awaitListening(server, logFile);
    return server.port;
  }

  let use: FileLock | null = null;
  const port = await alone(async () => {
    // While others are attached, a server that has just died must come back where they look for it.
    const listening = await ensureRunning(
      isUnused() ? await getPort({ host: '127.0.0.1' }) : Number(await readFile(portFile, 'utf8')),
    );
    await writeFile(portFile, String(listening));
    use = tryFileLock(usersFile, 'shared');
    return listening;
  });

  const revive = async (): Promise<void> => {
    if (!(await isListening(port))) await alone(async () => use && ensureRunning(port));
  };
  const watch = setInterval(() => revive().catch(() => {}), WATCH_INTERVAL_MS).unref();

  return {
    address: `127.0.0.1:${port}`,
    release: () =>
      alone(async () => {
        clearInterval(watch);
        use?.release();
        use = null;
        const server = isUnused() && (await findServer(databaseFile));
        if (server) await stopServer(server, databaseFile);
      }),
  };
}
