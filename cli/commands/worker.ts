import { once } from 'node:events';
import type { Server } from 'node:http';
import type { Command } from 'commander';
import { Interrupted } from '../exit.ts';
import { keepHeapsSmall } from '../heaps.ts';
import { wholeNumber } from '../options.ts';

interface WorkerOptions {
  metricsPort?: number;
  metricsHost: string;
}

export function addWorker(program: Command): void {
  program
    .command('worker')
    .description('Run a worker alone, until it is stopped. It logs JSON lines on standard error.')
    .option('--metrics-port <port>', 'serve /metrics and /healthz here, with no token', wholeNumber(0, 65_535))
    .option('--metrics-host <address>', 'the address on which to serve them', '127.0.0.1')
    .action(run);
}

async function run({ metricsPort, metricsHost }: WorkerOptions): Promise<void> {
  keepHeapsSmall();
  const [{ withWorker }, { log, setDefaultLogLevel }, { serveMetrics }] = await Promise.all([
    import('../lifetime.ts'),
    import('../../otel/log.ts'),
    import('../../service/process/metrics-server.ts'),
  ]);
  setDefaultLogLevel('info');
  let server: Server | undefined;
  try {
    await withWorker(async (muster, stop) => {
      stop.throwIfAborted();
      const stopped = once(stop, 'abort');
      if (metricsPort !== undefined) server = await serveMetrics(muster, metricsHost, metricsPort);
      log.info({ taskQueue: muster.taskQueue, metrics: server?.address() }, 'The worker is running.');
      await stopped;
      stop.throwIfAborted();
    });
  } catch (error) {
    // A signal is the way to end a worker, and so no failure.
    if (!(error instanceof Interrupted)) throw error;
    log.info({ signal: error.signal }, 'The worker has stopped.');
  } finally {
    server?.close().closeAllConnections();
  }
}
