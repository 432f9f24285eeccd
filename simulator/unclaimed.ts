import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { ThreadResult } from './wire.ts';

const LANES_KEPT = 100;
const KEPT_MS = 60_000;

/** The last result of each lane whose caller had stopped waiting. The next attempt at the same job takes it. */
export class Unclaimed {
  readonly #results = new LRUCache<string, { task: object; result: ThreadResult }>({ max: LANES_KEPT, ttl: KEPT_MS });

  async resultOf(
    lane: string,
    task: object,
    signal: AbortSignal | undefined,
    run: () => Promise<ThreadResult>,
  ): Promise<ThreadResult> {
    const kept = this.#results.get(lane);
    if (kept && isDeepStrictEqual(kept.task, task)) {
      this.#results.delete(lane);
      return kept.result;
    }
    const result = await run();
    if (signal?.aborted && 'output' in result) this.#results.set(lane, { task, result });
    return result;
  }
}
