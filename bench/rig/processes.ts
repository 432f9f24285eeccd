import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

/** Linux counts CPU time in hundredths of a second. */
const MS_PER_TICK = 10;

export interface WorkerProcess {
  pid: number;
  /** As `kill -9`. */
  kill(): Promise<void>;
}

/** Starts Node with these arguments, and waits until it says that its worker runs. */
export async function spawnWorker(args: string[], env: NodeJS.ProcessEnv): Promise<WorkerProcess> {
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  const said: string[] = [];
  await new Promise<void>((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) => {
      if (line.includes('The worker is running.')) resolve();
      else if (said.length < 20) said.push(line);
    });
    void closed.then(() => reject(new Error(`A worker did not start:\n${said.join('\n')}`)));
  });
  return {
    pid: child.pid ?? 0,
    async kill() {
      child.kill('SIGKILL');
      await closed;
    },
  };
}

/** User and system time so far, of all these processes together. */
export function cpuMs(...pids: number[]): number {
  const ticks = pids.flatMap((pid) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 13),
  );
  return ticks.reduce((sum, count) => sum + Number(count) * MS_PER_TICK, 0);
}

/** The most memory that the process has had resident. */
export function peakMegabytes(pid: number): number {
  return (Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s+(\d+)/)?.[1]) * 1024) / 1e6;
}
