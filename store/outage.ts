import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 500;

/** The database is down, frozen, locked or full. Nothing is wrong with what was asked, so it can be asked again. */
export class StoreUnavailable extends Error {
  override name = 'StoreUnavailable';
  readonly why: string;

  constructor(why: string) {
    super(`The database is unavailable (${why}). Incidents wait for it, and nothing is lost.`);
    this.why = why;
  }
}

/** Tries for as long as the outage lasts, unless `signal` aborts. `onWait` hears of each failure. */
export async function throughOutages<Result>(
  work: () => Promise<Result>,
  signal?: AbortSignal,
  onWait?: (outage: StoreUnavailable) => void,
): Promise<Result> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof StoreUnavailable) || signal?.aborted) throw error;
      onWait?.(error);
      await sleep(RETRY_MS);
    }
  }
}
