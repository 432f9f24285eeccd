import { execFileSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@temporalio/client';
import getPort from 'get-port';
import { backlogFollower } from '../../features/evaluation/store/backlog.ts';
import { openArchive } from '../../features/index.ts';
import { packagePath } from '../../files/package-path.ts';
import type { Entry, EntryType } from '../../protocol/record/entry.ts';
import { connectMuster, type Muster } from '../../service/process/muster.ts';
import { setRetention } from '../../temporal/client.ts';
import { obtainTemporal } from '../../temporal/program.ts';
import { isListening, spawnServer, TUNING } from '../../temporal/server-process.ts';
import { spawnWorker, type WorkerProcess } from './processes.ts';

const PATIENCE_MS = 900_000;

/** A Temporal server and a store of their own. This process only sends and reads: workers are other processes. */
export interface Rig {
  muster: Muster;
  serverPid: number;
  /** The built `muster worker`. */
  worker(env?: NodeJS.ProcessEnv): Promise<WorkerProcess>;
  bareClient: Client;
  bareWorker(taskQueue: string, env?: NodeJS.ProcessEnv): Promise<WorkerProcess>;
  /** The incident's first entry of this type, once there is one. */
  entry(incidentId: string, type: EntryType): Promise<Entry>;
  /** Once no workflow runs, and no round waits for the judge. */
  rested(): Promise<unknown>;
}

export async function withRig<Result>(
  use: (rig: Rig) => Promise<Result>,
  { tuning = TUNING, settings = {} }: { tuning?: typeof TUNING; settings?: NodeJS.ProcessEnv } = {},
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'muster-bench-'));
  const [databaseFile, logFile] = [join(folder, 'temporal.db'), join(folder, 'temporal.log')];
  const [program, port] = [await obtainTemporal(process.env), await getPort({ host: '127.0.0.1' })];
  const server = spawnServer({ program, databaseFile, logFile, port, tuning });
  const env = { PATH: process.env.PATH, MUSTER_DATA: folder, TEMPORAL_ADDRESS: `127.0.0.1:${port}`, ...settings };
  const workers: WorkerProcess[] = [];
  const start = async (args: string[], more: NodeJS.ProcessEnv = {}): Promise<WorkerProcess> => {
    const worker = await spawnWorker(args, { ...env, ...more });
    workers.push(worker);
    return worker;
  };

  let opened: Muster | undefined;
  try {
    await until(async () => (await isListening(port)) || undefined);
    const muster = await connectMuster(await openArchive(env), { ...env, OTEL_SDK_DISABLED: 'true' });
    opened = muster;
    await setRetention(muster.client, 1);
    return await use({
      muster,
      serverPid: Number(execFileSync('pgrep', ['--full', `^${program} .*${databaseFile}`])),
      worker: (more) => start([packagePath('dist', 'cli', 'main.js'), 'worker'], more),
      bareClient: new Client({ connection: muster.client.connection }),
      bareWorker: (taskQueue, more) =>
        start(['--import', 'tsx', packagePath('bench', 'bare', 'worker.ts'), taskQueue], more),
      entry: (id, type) => until(async () => (await muster.store.records.read(id, { types: [type], limit: 1 }))[0]),
      rested: () => until(() => isAtRest(muster), 500),
    });
  } finally {
    await Promise.all(workers.map((worker) => worker.kill()));
    await opened?.close();
    await server.kill();
    await rm(folder, { recursive: true });
  }
}

async function isAtRest({ client, store }: Muster): Promise<boolean> {
  if ((await client.workflow.count("ExecutionStatus = 'Running'")).count > 0) return false;
  await store.cursors.catchUp(backlogFollower);
  const due = store.db.selectFrom('unjudged_rounds').select('round').where('due_at', 'is not', null).limit(1);
  return (await due.execute()).length === 0;
}

/** Polls until `probe` gives something. */
export async function until<Found>(
  probe: () => Found | undefined | false | Promise<Found | undefined | false>,
  pollMs = 50,
): Promise<Found> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await sleep(pollMs)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Nothing came of ${probe} in ${PATIENCE_MS / 1000} s.`);
}

export function ids(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_none, index) => `${prefix}-${index}`);
}
