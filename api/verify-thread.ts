import { parentPort, workerData } from 'node:worker_threads';
import { verifyRecord } from '../features/records.ts';
import { loadDomains } from '../service/process/config.ts';

const domains = await loadDomains({ MUSTER_CONFIG: workerData.configFile });
parentPort?.postMessage(verifyRecord(workerData.record, { domains, keys: workerData.keys }));
