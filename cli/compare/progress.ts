import { inert } from '../output.ts';

const LOG_EVERY_MS = 10_000;

/** On standard error: one line that changes in a terminal, and a line now and then in a log. */
export class ProgressLine {
  readonly #seeds: number;
  #loggedAt = -Infinity;

  constructor(seeds: number) {
    this.#seeds = seeds;
  }

  show(done: number, doing: string): void {
    const { stderr } = process;
    const line = `${done} of ${this.#seeds} seeds done. Running ${inert(doing)}`;
    if (stderr.isTTY) {
      this.clear();
      stderr.write(line.slice(0, (stderr.columns || 80) - 1));
    } else if (performance.now() - this.#loggedAt >= LOG_EVERY_MS) {
      this.#loggedAt = performance.now();
      stderr.write(`${line}\n`);
    }
  }

  clear(): void {
    if (!process.stderr.isTTY) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(0);
  }
}
