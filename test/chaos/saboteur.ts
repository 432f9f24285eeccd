import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 50;
const JITTER_MS = 400;

/**
 * Spreads faults evenly over the operators' moves. Moves wait for faults that are overdue, so on a machine of any speed
 * every fault falls in the middle of the work.
 */
export class Saboteur {
  /** The kind of each fault so far. */
  struck = [];
  #moves = 0;
  #movesPerFault;
  #faults;
  #signal;

  constructor({ faults, moves, signal }) {
    this.#faults = faults;
    this.#movesPerFault = moves / (faults + 2);
    this.#signal = signal;
  }

  get #due() {
    return Math.min(this.#faults, Math.floor(this.#moves / this.#movesPerFault));
  }

  async beforeMove() {
    while (this.#due > this.struck.length + 1) await this.#sleep(POLL_MS);
    this.#moves += 1;
  }

  /** It takes the kinds of fault in turn, so that even a short run has each. */
  async run(faults, random) {
    const kinds = Object.keys(faults);
    while (this.struck.length < this.#faults) {
      const kind = kinds[this.struck.length % kinds.length];
      while (this.#due <= this.struck.length) await this.#sleep(POLL_MS);
      await this.#sleep(random.int(0, JITTER_MS));
      if (await faults[kind]()) this.struck.push(kind);
    }
  }

  #sleep(ms) {
    return sleep(ms, undefined, { signal: this.#signal });
  }
}
