import { LRUCache } from 'lru-cache';
import type { Exchange } from './context.ts';
import { refuse } from './problem.ts';

const MINUTE_MS = 60_000;
const CALLERS_REMEMBERED = 10_000;

/** Counts each caller's requests over the minute that starts with the first. */
export class RateLimit {
  readonly #counts = new LRUCache<string, number>({ max: CALLERS_REMEMBERED, ttl: MINUTE_MS, noUpdateTTL: true });
  readonly #perMinute: number;
  readonly #what: string;

  constructor(perMinute: number, what: string) {
    this.#perMinute = perMinute;
    this.#what = what;
  }

  requireRoom(c: Exchange, caller: string): void {
    if ((this.#counts.get(caller) ?? 0) < this.#perMinute) return;
    const seconds = Math.max(1, Math.ceil(this.#counts.getRemainingTTL(caller) / 1000));
    c.header('Retry-After', String(seconds));
    throw refuse(429, `The limit is ${this.#perMinute} ${this.#what} a minute. Try again in ${seconds} s.`);
  }

  spend(c: Exchange, caller: string): void {
    this.requireRoom(c, caller);
    this.count(caller, 1);
  }

  /** For what is measured only once it has been let in. The request that crosses the limit is the minute's last. */
  count(caller: string, amount: number): void {
    this.#counts.set(caller, (this.#counts.get(caller) ?? 0) + amount);
  }
}
