import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../files/package-path.ts';
import { exportRecord, publicKeys } from '../service/incidents/export.ts';
import type { Archive } from '../service/process/archive.ts';
import type { Verification } from '../service/shapes/entries.ts';
import type { VerifyOrder } from './verify-thread.ts';

let queue: Promise<unknown> = Promise.resolve();

/** Checks a fresh export against this installation's keys. It can take seconds, so one runs at a time, in a thread. */
export async function verifyStored(archive: Archive, id: string): Promise<Verification> {
  const keys = await publicKeys(archive, id);
  const verified = queue.then(async () =>
    verifyInThread({ record: await text(exportRecord(archive, id)), keys, configFile: archive.configFile }),
  );
  queue = verified.catch(() => {});
  return verified;
}

export async function verifyInThread(workerData: VerifyOrder): Promise<Verification> {
  const transferList = workerData.outside ? [workerData.outside.port] : [];
  const thread = new Worker(packagePath('dist', 'api', 'verify-thread.js'), { workerData, transferList });
  return (await once(thread, 'message'))[0];
}
