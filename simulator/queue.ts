import { availableParallelism } from 'node:os';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';

/** A thread takes 50 MB and half a second to start, so brief jobs have no more of them than there are cores. */
const BRIEF_AT_ONCE = Math.min(availableParallelism(), 6);
const BRIEF_MS = 250;
const AT_ONCE = Math.min(availableParallelism(), 6) + 2;
/** Quick jobs, jobs that are known to be slow, and jobs that turn out so each have a share. */
export const THREADS = 3 * AT_ONCE;
const SLOW_MS = 1_000;
export const LANES_REMEMBERED = 2_000;

/** It calls `begin` once a thread has taken it up. If the wait for a new thread counted, each start would cause more. */
type QueuedJob<Result> = (begin: () => void) => Promise<Result>;

/** Decides when a job gets a thread. A lane runs one job at a time, and slow lanes never hold up quick ones for long. */
export class JobQueue {
  readonly #lanes = new Map<string, LimitFunction>();
  readonly #threads = pLimit(THREADS);
  readonly #brief = pLimit(BRIEF_AT_ONCE);
  readonly #quick = pLimit(AT_ONCE);
  readonly #slow = pLimit(AT_ONCE);
  /** Each is a kind of job in a lane, which was slow the last time. */
  readonly #slowJobs = new LRUCache<string, true>({ max: LANES_REMEMBERED });

  /** An abort ends the wait. A job that has begun runs to its end unseen. */
  run<Result>(lane: string, name: string, signal: AbortSignal | undefined, job: QueuedJob<Result>): Promise<Result> {
    const inLane = this.#lanes.get(lane) ?? pLimit(1);
    this.#lanes.set(lane, inLane);
    const whenDue: QueuedJob<Result> = async (begin) => {
      signal?.throwIfAborted();
      return job(begin);
    };
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason);
      signal?.addEventListener('abort', abort);
      void inLane(async () => {
        await this.#inShare(`${name}/${lane}`, whenDue).then(resolve, reject);
        signal?.removeEventListener('abort', abort);
        if (inLane.pendingCount === 0) this.#lanes.delete(lane);
      });
    });
  }

  #inShare<Result>(kind: string, job: QueuedJob<Result>): Promise<Result> {
    if (this.#slowJobs.has(kind)) return this.#slow(() => this.#start(kind, job).result);
    return new Promise((resolve, reject) => {
      void this.#quick(async () => {
        const { ended } = await this.#brief(async () => {
          const { begun, result } = this.#start(kind, job);
          const ended = result.then(resolve, reject);
          await Promise.race([begun, ended]);
          await atMost(BRIEF_MS, ended);
          return { ended };
        });
        await atMost(SLOW_MS - BRIEF_MS, ended);
      });
    });
  }

  /** Runs a job on a thread, and notes its kind if it turns out slow. */
  #start<Result>(kind: string, job: QueuedJob<Result>): { begun: Promise<void>; result: Promise<Result> } {
    let begin = (): void => {};
    const begun = new Promise<void>((resolve) => {
      begin = resolve;
    });
    const result = this.#threads(() => {
      this.#slowJobs.delete(kind);
      return job(begin);
    });
    void begun.then(async () => {
      const timer = setTimeout(() => this.#slowJobs.set(kind, true), SLOW_MS);
      await Promise.allSettled([result]);
      clearTimeout(timer);
    });
    return { begun, result };
  }
}

async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work, new Promise((resolve) => (timer = setTimeout(resolve, ms)))]);
  clearTimeout(timer);
}
