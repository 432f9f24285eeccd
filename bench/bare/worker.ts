import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Context } from '@temporalio/activity';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import Sqlite from 'better-sqlite3';
import { withHeartbeat } from '../../activities/heartbeat.ts';
import { Sealer } from '../../temporal/sealing.ts';
import { WORKER_TUNING } from '../../temporal/worker.ts';

// A process that serves the bare workflows on the task queue that its argument names, tuned as Muster's worker is.

const taskQueue = process.argv[2] ?? '';
const database = new Sqlite(join(process.env.MUSTER_DATA ?? '', `${taskQueue}.db`));
database.exec('pragma journal_mode = WAL; pragma synchronous = FULL; create table if not exists steps (body text)');
const insert = database.prepare('insert into steps values (?)');

export const activities = {
  async nothing(): Promise<void> {},
  async write(): Promise<void> {
    insert.run('step');
  },
  async call(url: string): Promise<void> {
    await withHeartbeat(100, () => fetch(url, { method: 'POST', signal: Context.current().cancellationSignal }));
  },
};

Runtime.install({ logger: new DefaultLogger('ERROR') });
const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS ?? '' }),
  taskQueue,
  activities,
  workflowsPath: fileURLToPath(new URL('workflows.ts', import.meta.url)),
  ...WORKER_TUNING,
  maxHeartbeatThrottleInterval: 100,
  // Only the parent of one of Muster's own rounds is given this.
  ...(process.env.SEALING_SECRET && { dataConverter: new Sealer(process.env.SEALING_SECRET).dataConverter }),
});
console.error('The worker is running.');
await worker.run();
