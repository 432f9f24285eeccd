import { addAbortListener, setMaxListeners } from 'node:events';
import type { Client } from '@temporalio/client';

/**
 * Aborts the calls of `work` when `stop` aborts. The client never takes its listeners off a signal, and each holds a
 * finished call in memory, so they go on a signal that lasts no longer than the work.
 */
export async function withOwnSignal<Result>(
  client: Client,
  stop: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const own = new AbortController();
  setMaxListeners(0, own.signal);
  const link = addAbortListener(stop, () => own.abort());
  return client.withAbortSignal(own.signal, work).finally(() => link[Symbol.dispose]());
}
