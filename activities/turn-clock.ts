import { timeIsUp } from '../models/failure.ts';

const TICK_MS = 50;
/** Nothing holds the event loop this long, so a longer gap between ticks means that the process was frozen. */
const FROZEN_MS = 1_000;

/** The working time of one attempt. It runs from its making, and only while this process does, so downtime never counts. */
export class TurnClock {
  /** Aborts when the time is up. */
  readonly signal: AbortSignal;
  readonly #deadline = new AbortController();
  readonly #allowedMs: number;
  readonly #ticker = setInterval(() => this.#tick(), TICK_MS);
  #spentMs = 0;
  #tickedAt = performance.now();
  #waits = 0;
  #wasFrozen = false;
  #stopped = false;

  constructor(allowedMs: number) {
    this.signal = this.#deadline.signal;
    this.#allowedMs = allowedMs;
  }

  get activeMs(): number {
    this.#count();
    return this.#spentMs;
  }

  /** If so, a connection that broke meanwhile is no fault of the other end. */
  get wasFrozen(): boolean {
    this.#count();
    return this.#wasFrozen;
  }

  /** Leaves a wait out of the working time, and gives it back. */
  pauseFor<Result>(wait: Promise<Result>): Promise<Result> {
    this.#count();
    this.#waits += 1;
    const resume = (): void => {
      this.#count();
      this.#waits -= 1;
    };
    void wait.then(resume, resume);
    return wait;
  }

  stop(): void {
    this.#count();
    this.#stopped = true;
    clearInterval(this.#ticker);
  }

  #tick(): void {
    if (this.activeMs >= this.#allowedMs && this.#waits === 0) this.#deadline.abort(timeIsUp());
  }

  #count(): void {
    if (this.#stopped) return;
    const now = performance.now();
    const sinceMs = now - this.#tickedAt;
    this.#tickedAt = now;
    if (sinceMs > FROZEN_MS) this.#wasFrozen = true;
    else if (this.#waits === 0) this.#spentMs += sinceMs;
  }
}
