import { setTimeout as sleep, setImmediate as yieldToOthers } from 'node:timers/promises';
import { reportFault } from '../../otel/faults.ts';
import { StoreUnavailable } from '../../store/outage.ts';

/** If its process dies, a piece of work falls to another after this long. A live one holds on for as long as it takes. */
export const HOLD_MS = 15_000;
const RENEW_MS = HOLD_MS / 3;

/** `work` says whether more may be waiting. If not, or if it fails, it rests for `idleMs`. */
export async function repeatUntil(stop: AbortSignal, idleMs: number, work: () => Promise<boolean>): Promise<void> {
  while (!stop.aborted) {
    const wasBusy = await work().catch((error: unknown) => {
      if (!stop.aborted) reportUnlessOutage(error);
      return false;
    });
    await (wasBusy ? yieldToOthers() : sleep(idleMs, undefined, { signal: stop }).catch(() => {}));
  }
}

export function reportUnlessOutage(error: unknown): void {
  if (!(error instanceof StoreUnavailable)) reportFault(error, { key: `judging/${String(error)}` });
}

export function holding<Result>(renew: () => Promise<void>, work: Promise<Result>): Promise<Result> {
  const renewal = setInterval(() => renew().catch(() => {}), RENEW_MS);
  return work.finally(() => clearInterval(renewal));
}
