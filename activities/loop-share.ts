import { setImmediate as nextPass, setTimeout as sleep } from 'node:timers/promises';

/** Work that held the event loop for longer than this is followed by a rest, of a share of its own length. */
const LONG_MS = 50;
const REST_SHARE = 0.1;

let queue: Promise<unknown> = Promise.resolve();

/**
 * Await this just before work that may hold the event loop, such as a search for plans. It lets one caller through at
 * a time, with room between for heartbeats and sockets. Searches that ran back to back would make a busy worker look
 * dead to Temporal, whose retries would then make it busier still.
 */
export function awaitLoopShare(): Promise<void> {
  const admitted = queue.then(() => {});
  queue = admitted.then(async () => {
    const since = performance.now();
    await nextPass();
    const heldMs = performance.now() - since;
    if (heldMs > LONG_MS) await sleep(heldMs * REST_SHARE);
  });
  return admitted;
}
