/** The working time of one attempt. It runs from its making, and only in this process, so downtime never counts. */
export class TurnClock {
  /** Aborts when the time is up. */
  readonly signal: AbortSignal;
  readonly #deadline = new AbortController();
  readonly #allowedMs: number;
  #spentMs = 0;
  #running: { since: number; timer: NodeJS.Timeout } | null = null;
  #stopped = false;

  constructor(allowedMs: number) {
    this.signal = this.#deadline.signal;
    this.#allowedMs = allowedMs;
    this.#run();
  }

  get activeMs(): number {
    return this.#spentMs + (this.#running ? performance.now() - this.#running.since : 0);
  }

  /** Leaves a wait out of the working time. */
  pauseFor(wait: Promise<unknown>): void {
    this.#halt();
    const resume = (): void => this.#run();
    void wait.then(resume, resume);
  }

  stop(): void {
    this.#stopped = true;
    this.#halt();
  }

  #run(): void {
    if (this.#stopped || this.#running) return;
    const timer = setTimeout(() => this.#deadline.abort(), Math.max(0, this.#allowedMs - this.#spentMs));
    this.#running = { since: performance.now(), timer };
  }

  #halt(): void {
    this.#spentMs = this.activeMs;
    clearTimeout(this.#running?.timer);
    this.#running = null;
  }
}
