import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 500;

/** Runs one incident through the API, and notes all that the API told it, to be held against the record. */
export class Operator {
  /** `{ kind, id, status }` for each answer to a write. */
  answers = [];
  /** The latest summary. */
  seen = null;
  started = false;
  #tools;

  constructor({ start, moves, fork, share }, tools) {
    this.id = start.id;
    this.start = start;
    this.moves = moves;
    this.fork = fork && new Operator(fork, tools);
    /** Of a fork: how far into its parent's record it starts. */
    this.share = share;
    this.#tools = tools;
  }

  async run(path = '/incidents', body = this.start) {
    const { line, saboteur } = this.#tools;
    await saboteur.beforeMove();
    const { status, text } = await line.send('POST', path, body);
    if (status !== 201) throw new Error(`${this.id} did not start: ${text}`);
    this.started = true;
    for (const move of this.moves) {
      await this.#sleep(move.waitMs);
      await saboteur.beforeMove();
      await this.#make(move);
    }
    await Promise.all([this.fork && this.#runFork(), this.seeOut()]);
  }

  async #runFork() {
    const { id, start, share } = this.fork;
    // An entry that a restore is about to undo could not be forked at again.
    const { seq } = await this.#until(() => !this.#tools.line.isRedoing);
    await this.fork.run(`/incidents/${this.id}/forks`, { id, at: 1 + Math.floor(share * seq), speed: start.speed });
  }

  async #make({ type, id, twice, evidence, picks, seconds, speed }) {
    if (type === 'clock') {
      await this.#write('clock', { id: `${id}-stop`, speed: 0 });
      await this.#write('advance', { id, seconds }, twice);
      return this.#write('clock', { id: `${id}-play`, speed });
    }
    if (type === 'evidence') return this.#write('evidence', evidence, twice);
    if (type === 'pause') {
      await this.#write('pause', { id }, twice);
      return this.#write('resume', { id: `${id}-resume` });
    }
    const { escalations, stateVersion } = await this.#until(({ status }) => status !== 'negotiating');
    const [open] = escalations;
    if (!open) return;
    // Two picks are two people who answer at once.
    const decisions = picks.map((pick, person) => ({
      id: `${id}-${person + 1}`,
      escalationId: open.id,
      stateVersion,
      choice: open.options[pick % open.options.length].id,
      reason: 'Drawn by lot.',
    }));
    await Promise.all(decisions.map((decision) => this.#write('decisions', decision, twice)));
  }

  /** Only an incident that has agreed is closed from here, so that a close never rescues one that is stuck. */
  async seeOut() {
    const { status } = await this.#until(
      ({ status }) => status !== 'negotiating' && (status !== 'agreed' || this.start.keepOpen),
    );
    if (status !== 'agreed') return;
    await this.#write('close', { id: 'end' });
    await this.#until(({ status }) => status === 'closed');
  }

  async #write(kind, body, twice = false) {
    for (let times = twice ? 2 : 1; times > 0; times -= 1) {
      const answer = await this.#tools.line.send('POST', `/incidents/${this.id}/${kind}`, body);
      this.answers.push(Object.assign(answer, { kind, id: body.id }));
      this.#tools.onProgress();
    }
  }

  async #until(holds) {
    for (;;) {
      const summary = JSON.parse((await this.#tools.line.send('GET', `/incidents/${this.id}`)).text);
      if (summary.seq !== this.seen?.seq) this.#tools.onProgress();
      this.seen = summary;
      if (summary.status && holds(summary)) return summary;
      await this.#sleep(POLL_MS);
    }
  }

  #sleep(ms) {
    return sleep(ms, undefined, { signal: this.#tools.signal });
  }
}
