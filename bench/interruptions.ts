import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { controlIncident, reportEvidence } from '../service/incidents/report.ts';
import { startIncident } from '../service/incidents/start.ts';
import { hang, startModelServer } from '../test/harness/model-server.ts';
import { WORKFLOW_TASK_TIMEOUT_MS } from '../workflows/messages.ts';
import { holdingServer } from './bare/holding-server.ts';
import { elapsedMs, judge, percentile } from './rig/figures.ts';
import type { WorkerProcess } from './rig/processes.ts';
import { ids, type Rig, until, withRig } from './rig/rig.ts';
import { oneDecision, thresholdChange } from './rig/scenarios.ts';

// How soon evidence aborts the model calls in flight, and how soon work goes on after its worker is killed. The baseline
// is a bare workflow with one HTTP request in one activity.

const [ABORTS, KILLS, POLL_MS] = [40, 3, 2];
const clinic = await oneDecision('table/clinic');
const agents = clinic.domain.roster(clinic.scenario).length;
const model = await startModelServer(hang);
const plain = await holdingServer();

/** Muster or the baseline: the requests that it has made, how many it makes at once, and the ways to drive it. */
interface Subject {
  requests: { aborted: boolean }[];
  calls: number;
  worker(): Promise<WorkerProcess>;
  start(id: string): Promise<unknown>;
  abort(id: string): Promise<unknown>;
  end(id: string): Promise<unknown>;
}

function ours({ muster, worker, entry }: Rig): Subject {
  return {
    requests: model.requests,
    calls: agents,
    worker: () => worker(model.env),
    start: (id) => startIncident(muster, { ...clinic, id, agents: 'claude', by: 'bench' }),
    abort: (id) => reportEvidence(muster, id, thresholdChange(0), 'bench'),
    end: (id) =>
      controlIncident(muster, id, { id: 'end', control: 'close', by: '' }).then(() => entry(id, 'incident.closed')),
  };
}

function bare({ bareClient: client, bareWorker }: Rig): Subject {
  const options = { taskQueue: 'bare', args: [plain.url], workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT_MS };
  const abort = (id: string): Promise<void> => client.workflow.getHandle(id).signal('abort');
  return {
    requests: plain.requests,
    calls: 1,
    worker: () => bareWorker('bare'),
    start: (workflowId) => client.workflow.start('bareCall', { ...options, workflowId }),
    abort,
    end: (id) => abort(id).catch(() => {}),
  };
}

async function inFlight({ requests, calls, start }: Subject, id: string): Promise<Subject['requests']> {
  await until(() => requests.every(({ aborted }) => aborted));
  const before = requests.length;
  await start(id);
  await until(() => requests.length >= before + calls);
  return requests.slice(before);
}

async function abortMs(subject: Subject, id: string, index: number): Promise<number> {
  const calls = await inFlight(subject, id);
  // Evidence comes at any point between two heartbeats.
  await sleep(200 + ((index * 37) % 100));
  await subject.abort(id);
  const ms = await elapsedMs(() => until(() => calls.every(({ aborted }) => aborted), POLL_MS));
  await subject.end(id);
  return ms;
}

/** The 95th percentile of the aborts, and the longest wait after a kill until every call is in flight again. */
async function measure(subject: Subject): Promise<{ abort: number; kill: number }> {
  let worker = await subject.worker();
  const aborts = await pMap(ids('abort', ABORTS), (id, index) => abortMs(subject, id, index), { concurrency: 1 });
  const kills: number[] = [];
  for (const id of ids('kill', KILLS)) {
    await inFlight(subject, id);
    const heir = await subject.worker();
    const expected = subject.requests.length + subject.calls;
    kills.push(
      await elapsedMs(() => worker.kill().then(() => until(() => subject.requests.length >= expected, POLL_MS))),
    );
    await subject.end(id);
    worker = heir;
  }
  return { abort: percentile(aborts, 0.95), kill: Math.max(...kills) };
}

const [muster, floor] = [await withRig((rig) => measure(ours(rig))), await withRig((rig) => measure(bare(rig)))];
await Promise.all([model.close(), plain.close()]);
const beside = (field: 'abort' | 'kill'): string =>
  `${muster[field].toFixed(0)} ms; bare ${floor[field].toFixed(0)} ms`;
judge(
  muster.abort <= 500,
  `evidence to aborted calls, 95th percentile of ${ABORTS} (at most 500 ms): ${beside('abort')}`,
);
judge(muster.kill <= 6_000, `a kill to work going on, worst of ${KILLS} (at most 6 s): ${beside('kill')}`);
