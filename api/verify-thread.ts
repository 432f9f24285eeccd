import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { EXTERNAL, externalDomain } from '../domains/external/domain.ts';
import { verifyRecord } from '../features/records.ts';
import type { PinnedKeys } from '../protocol/verify/links.ts';
import { loadDomains } from '../service/process/config.ts';
import { askAndWait } from '../simulator/outside/blocking.ts';

export interface VerifyOrder {
  record: string;
  keys: PinnedKeys | undefined;
  configFile: string | undefined;
  /** An outside simulator at that version answers on the port. */
  outside?: { version: string; port: MessagePort };
}

const { record, keys, configFile, outside }: VerifyOrder = workerData;
const external =
  outside &&
  externalDomain({ edition: () => '', ask: (questions) => askAndWait(outside.port, questions) }, outside.version);
const domains = (await loadDomains({ MUSTER_CONFIG: configFile })).flatMap((domain) =>
  domain === EXTERNAL ? (external ?? []) : domain,
);
parentPort?.postMessage(verifyRecord(record, { domains, keys }));
