import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fchmodSync, openSync } from 'node:fs';
import { connect } from 'node:net';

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

/** Any local user can reach the server. Muster needs none of these, and each could starve a task queue for good. */
const LOCKED_DOWN = {
  'frontend.enableServerVersionCheck': false,
  'frontend.protectedNamespaces': ['default'],
  'frontend.workerVersioningDataAPIs': false,
  'frontend.workerVersioningRuleAPIs': false,
  'frontend.activityAPIsEnabled': false,
  'system.enableDeployments': false,
  'system.enableDeploymentVersions': false,
};

/**
 * Runs a program for as long as the shell's standard input is open, and ends when the program does. The system closes
 * that pipe when its other end dies, even by kill -9, so a server never outlives the process that answers for it.
 */
const TIED_TO_STDIN = 'umask 077; exec 3<&0; "$@" & server=$!; (read -r _ <&3; kill -9 $server) & wait $server';

export interface ServerProcess {
  /** Resolves once the server has gone, for whatever reason. */
  ended: Promise<unknown>;
  /** Every write is already on disk, and a graceful stop would spend seconds on draining clients that have left. */
  kill(): Promise<unknown>;
}

interface ServerOptions {
  program: string;
  databaseFile: string;
  logFile: string;
  port: number;
  tuning: Readonly<Record<string, unknown>>;
}

export function spawnServer({ program, databaseFile, logFile, port, tuning }: ServerOptions): ServerProcess {
  const args = [
    ['server', 'start-dev', '--headless', '--log-level', 'error', '--ip', '127.0.0.1', '--port', String(port)],
    ['--sqlite-pragma', 'journal_mode=WAL', '--sqlite-pragma', 'synchronous=FULL'],
    Object.entries({ ...tuning, ...LOCKED_DOWN }).flatMap(([key, value]) => [
      '--dynamic-config-value',
      `${key}=${JSON.stringify(value)}`,
    ]),
    ['--db-filename', databaseFile],
  ].flat();
  const log = openSync(logFile, 'w', 0o600);
  fchmodSync(log, 0o600);
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, TEMPORAL_VERSION_CHECK_DISABLED: '1' };
  const shell = spawn('/bin/sh', ['-c', TIED_TO_STDIN, 'sh', program, ...args], { stdio: ['pipe', log, log], env });
  closeSync(log);
  const ended = once(shell, 'exit');
  return {
    ended,
    kill() {
      shell.stdin?.destroy();
      return ended;
    },
  };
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
