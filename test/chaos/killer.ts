import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 50;
const JITTER_MS = 400;

/** Of every six kills, so that even a short run has each kind. */
const VICTIMS = ['worker', 'server', 'temporal', 'worker', 'server', 'worker'];

/**
 * Spreads kills evenly over the operators' moves. Moves wait for kills that are overdue, so on a machine of any speed
 * every kill falls in the middle of the work.
 */
export class Killer {
  /** The role of each process killed so far. */
  killed = [];
  #moves = 0;
  #movesPerKill;
  #kills;
  #signal;

  constructor({ kills, moves, signal }) {
    this.#kills = kills;
    this.#movesPerKill = moves / (kills + 2);
    this.#signal = signal;
  }

  get #due() {
    return Math.min(this.#kills, Math.floor(this.#moves / this.#movesPerKill));
  }

  async beforeMove() {
    while (this.#due > this.killed.length + 1) await this.#sleep(POLL_MS);
    this.#moves += 1;
  }

  /** Only a process that is up counts as killed. Another may be down meanwhile. */
  async run(members, random) {
    while (this.killed.length < this.#kills) {
      const role = VICTIMS[this.killed.length % VICTIMS.length];
      const victim = random.pick(members.filter((member) => member.role === role));
      while (this.#due <= this.killed.length || !(await victim.isUp())) await this.#sleep(POLL_MS);
      await this.#sleep(random.int(0, JITTER_MS));
      if (await victim.kill()) this.killed.push(role);
    }
  }

  #sleep(ms) {
    return sleep(ms, undefined, { signal: this.#signal });
  }
}
