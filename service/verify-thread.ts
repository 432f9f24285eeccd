import { parentPort, workerData } from 'node:worker_threads';
import { BUILT_IN_DOMAINS } from '../domains/registry.ts';
import { verifyRecord } from '../protocol/verify/verify.ts';

parentPort?.postMessage(verifyRecord(workerData.record, { domains: BUILT_IN_DOMAINS, keys: workerData.keys }));
