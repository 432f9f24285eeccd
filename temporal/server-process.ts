import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const POLL_MS = 25;
const START_PATIENCE_MS = 60_000;
const STOP_PATIENCE_MS = 10_000;

/** About three times quicker than the defaults on rounds of short activities. */
export const TUNING: Readonly<Record<string, unknown>> = {
  'history.transferProcessorMaxPollRPS': 1000,
  'history.timerProcessorMaxPollRPS': 1000,
  'history.timerProcessorMaxTimeShift': '50ms',
  'system.enableActivityEagerExecution': true,
  'matching.numTaskqueueReadPartitions': 1,
  'matching.numTaskqueueWritePartitions': 1,
  // So that the retention set at start applies to the very first workflow.
  'system.namespaceCacheRefreshInterval': '500ms',
};

interface ServerProcess {
  pid: number;
  port: number;
}

interface ServerOptions {
  program: string;
  databaseFile: string;
  logFile: string;
  port: number;
  tuning: Readonly<Record<string, unknown>>;
}

/** It runs in a process group of its own, since other commands may still need it when this one gets Ctrl-C. */
export async function spawnServer({
  program,
  databaseFile,
  logFile,
  port,
  tuning,
}: ServerOptions): Promise<ServerProcess> {
  const settings = { ...tuning, 'frontend.enableServerVersionCheck': false };
  const args = [
    ['server', 'start-dev', '--headless', '--log-level', 'error', '--ip', '127.0.0.1', '--port', String(port)],
    ['--sqlite-pragma', 'journal_mode=WAL', '--sqlite-pragma', 'synchronous=FULL'],
    Object.entries(settings).flatMap(([key, value]) => ['--dynamic-config-value', `${key}=${JSON.stringify(value)}`]),
    ['--db-filename', databaseFile],
  ].flat();
  const log = openSync(logFile, 'w');
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, TEMPORAL_VERSION_CHECK_DISABLED: '1' };
  const child = spawn(program, args, { detached: true, stdio: ['ignore', log, log], env });
  closeSync(log);
  await once(child, 'spawn');
  child.unref();
  return { pid: child.pid ?? 0, port };
}

/** The server on this database, if one runs. The process table cannot be stale, as a file of process ids can. */
export async function findServer(databaseFile: string): Promise<ServerProcess | null> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args='], {
    maxBuffer: 2 ** 26,
  });
  const line = stdout.split('\n').find((process) => process.endsWith(` --db-filename ${databaseFile}`));
  const [, pid, port] = line?.match(/^\s*(\d+) .* server start-dev .*--port (\d+) /) ?? [];
  return pid ? { pid: Number(pid), port: Number(port) } : null;
}

export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export async function awaitListening({ pid, port }: ServerProcess, logFile: string): Promise<void> {
  for (let waitedMs = 0; waitedMs < START_PATIENCE_MS && signal(pid, 0); waitedMs += POLL_MS) {
    if (await isListening(port)) return;
    await sleep(POLL_MS);
  }
  throw new Error(
    `The embedded Temporal server did not start. ${logFile} says:\n${readFileSync(logFile, 'utf8').slice(-1000)}`,
  );
}

/** Every write is already on disk, and a graceful stop spends seconds on draining clients that have left. */
export async function stopServer({ pid }: ServerProcess, databaseFile: string): Promise<void> {
  signal(pid, 'SIGKILL');
  for (let waitedMs = 0; waitedMs < STOP_PATIENCE_MS && (await findServer(databaseFile)); waitedMs += POLL_MS) {
    await sleep(POLL_MS);
  }
}

/** False if there is no such process. */
function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}
