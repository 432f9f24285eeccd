import type { OpenTelemetryPlugin } from '@temporalio/interceptors-opentelemetry-v2';
import { NativeConnection, Runtime, Worker, type WorkerOptions } from '@temporalio/worker';
import type { Telemetry } from '../otel/telemetry.ts';
import { WORKFLOW_BUNDLE_PATH } from './bundle.ts';
import type { Cluster } from './cluster.ts';
import { temporalLogger } from './logger.ts';
import { type IsFork, observeActivities } from './observe-activities.ts';
import type { Sealer } from './sealing.ts';
import { workflowSpans } from './workflow-spans.ts';

interface WorkerSetup {
  isFork: IsFork;
  cluster: Cluster;
  taskQueue: string;
  activities: object;
  sealer: Sealer;
  plugin: OpenTelemetryPlugin;
  telemetry: Telemetry;
  settings: { heartbeatMs: number };
}

export interface RunningWorker {
  /** Settles when the worker has stopped, and rejects if a fault stopped it. */
  done: Promise<void>;
  /** Steps in flight are aborted, and Temporal gives them to the next worker. */
  stop(): Promise<void>;
}

export const WORKER_TUNING = {
  maxEagerActivityReservationsPerWorkflowTask: 7,
  // How long work waits for a worker that has died before another may take it.
  stickyQueueScheduleToStartTimeout: '1s',
  // Local activities hold these too. They share one thread, and each one's timeout runs from when it is taken. A worker that took more than it could
  // finish in time would have all its work thrown away, and then be given the same again.
  maxConcurrentWorkflowTaskExecutions: 4,
  // Each takes half a megabyte. One that is not cached replays its history.
  maxCachedWorkflows: 64,
  shutdownGraceTime: 0,
} as const satisfies Partial<WorkerOptions>;

/**
 * By default the SDK stops workflow code that has run for five seconds by the wall clock, as it may on a worker that is
 * overloaded or was frozen. Node cannot stop code inside a promise hook: it aborts the whole process with "async hook
 * stack has become corrupted". The workflows' loops are all bounded, so the limit guards nothing. The SDK reads this
 * option, but its types leave it out.
 */
const NO_LIMIT_ON_WORKFLOW_CODE = { isolateExecutionTimeout: 2 ** 31 - 1 };

let runtime: Runtime | undefined;

/** A process has one runtime, however many workers it starts. */
function ensureRuntime(): Runtime {
  runtime ??= Runtime.install({
    logger: temporalLogger(),
    // The command handles signals itself, since the embedded server must stop after the worker.
    shutdownSignals: [],
    telemetryOptions: { logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} } },
  });
  return runtime;
}

export async function startWorker({
  cluster,
  taskQueue,
  activities,
  plugin,
  telemetry,
  sealer,
  settings,
  isFork,
}: WorkerSetup): Promise<RunningWorker> {
  ensureRuntime();
  const connection = await NativeConnection.connect(cluster.connectionOptions);
  const worker = await Worker.create({
    connection,
    namespace: cluster.namespace,
    taskQueue,
    activities,
    plugins: [plugin, workflowSpans(telemetry), observeActivities(telemetry, isFork)],
    dataConverter: sealer.dataConverter,
    // A workflow that throws, or cannot follow its history, would else be retried for ever. Ended, it is resumed.
    workflowFailureErrorTypes: { '*': ['Error'] },
    workflowBundle: { codePath: WORKFLOW_BUNDLE_PATH },
    ...WORKER_TUNING,
    // A step hears of a bump only through a heartbeat. Those that come sooner than this are held back.
    maxHeartbeatThrottleInterval: settings.heartbeatMs,
    ...NO_LIMIT_ON_WORKFLOW_CODE,
  }).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
  const done = worker.run().finally(() => connection.close());
  return {
    done,
    async stop() {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      await done;
    },
  };
}
