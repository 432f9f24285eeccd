import { parentPort, workerData } from 'node:worker_threads';
import { verifyRecord } from '../protocol/verify/verify.ts';
import { loadDomains } from './config.ts';

const domains = await loadDomains({ MUSTER_CONFIG: workerData.configFile });
parentPort?.postMessage(verifyRecord(workerData.record, { domains, keys: workerData.keys }));
