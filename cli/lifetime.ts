import { openArchive } from '../features/index.ts';
import type { Archive } from '../service/process/archive.ts';
import { connectMuster, type Muster } from '../service/process/muster.ts';
import { Interrupted, STOP_SIGNALS } from './exit.ts';

export async function withArchive<Result>(use: (archive: Archive) => Promise<Result>): Promise<Result> {
  const archive = await openArchive(process.env);
  return use(archive).finally(() => archive.close());
}

export async function withMuster<Result>(use: (muster: Muster) => Promise<Result>): Promise<Result> {
  const muster = await connectMuster(await openArchive(process.env), process.env);
  return use(muster).finally(() => muster.close());
}

/**
 * Runs `use` beside a worker, which keeps every incident going, or `only` one. However it ends, the worker stops and
 * then, if no one else needs it, the server.
 */
export async function withWorker<Result>(
  use: (muster: Muster, stop: AbortSignal) => Promise<Result>,
  only?: string,
): Promise<Result> {
  const stop = new AbortController();
  const stopped = new Promise<never>((_resolve, reject) =>
    stop.signal.addEventListener('abort', () => reject(stop.signal.reason)),
  );
  stopped.catch(() => {});
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort(new Interrupted(signal)));
  process.on('uncaughtException', (error) => stop.abort(error));

  const loading = import('../service/process/work.ts');
  const muster = await connectMuster(await openArchive(process.env), process.env);
  try {
    const worker = await (await loading).work(muster, { only });
    worker.done.catch((error: unknown) => stop.abort(error));
    return await Promise.race([use(muster, stop.signal), stopped]).finally(() => worker.stop());
  } finally {
    await muster.close();
  }
}
