import { parentPort } from 'node:worker_threads';
import { type Rerun, scoreRerun } from './rerun.ts';

parentPort?.on('message', (rerun: Rerun) => parentPort?.postMessage(scoreRerun(rerun)));
