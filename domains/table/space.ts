import type { Issue } from './world.ts';

/** A deal as the index of the chosen option of each issue. */
export type Picks = number[];

/** A figure that adds up over a deal: `base`, and for each issue the value of the option that it picks. */
export interface Sum {
  base: number;
  values: number[][];
}

export function sumAt({ base, values }: Sum, picks: Picks): number {
  return picks.reduce((total, pick, issue) => total + (values[issue]?.[pick] ?? 0), base);
}

/** Every deal that uses no withdrawn option, numbered with the last issue changing fastest. No deal is kept in memory. */
export class DealSpace {
  readonly size: number;
  /** By issue, the indexes of the options that are not withdrawn. */
  readonly open: number[][];

  constructor(issues: Issue[]) {
    this.open = issues.map(({ options, withdrawn }) =>
      options.flatMap((option, index) => (withdrawn.includes(option) ? [] : [index])),
    );
    this.size = countOf(this.open);
  }

  picksOf(deal: number): Picks {
    let rest = deal;
    const backwards = this.open.toReversed().map((options) => {
      const pick = options[rest % options.length] ?? 0;
      rest = Math.floor(rest / options.length);
      return pick;
    });
    return backwards.reverse();
  }

  numberOf(picks: Picks): number {
    return this.open.reduce((deal, options, issue) => deal * options.length + options.indexOf(picks[issue] ?? 0), 0);
  }

  /** The first of the deals with the highest sum. The space must have a deal. */
  bestFor({ values }: Sum): Picks {
    return this.open.map((options, issue) => {
      const worth = (option: number): number => values[issue]?.[option] ?? 0;
      return options.reduce((best, option) => (worth(option) > worth(best) ? option : best), options[0] ?? 0);
    });
  }

  /** The lowest and the highest that the sum can be. */
  rangeOf({ base, values }: Sum): [number, number] {
    const extreme = (pick: typeof Math.min): number =>
      this.open.reduce(
        (total, open, issue) => total + pick(...open.map((option) => values[issue]?.[option] ?? 0)),
        base,
      );
    return [extreme(Math.min), extreme(Math.max)];
  }

  /**
   * Visits each deal in order with its sums, in an array that the next visit overwrites. With `only`, deals whose sum at that
   * index is under `least` are skipped. Each half of the issues is added up once, so a sum costs one addition however many there are.
   */
  scan(sums: Sum[], visit: (totals: Float64Array, deal: number) => void, only = { sum: 0, least: -Infinity }): void {
    const split = this.open.findIndex((_options, issue) => countOf(this.open.slice(issue + 1)) ** 2 <= this.size) + 1;
    const heads = this.#partialSums(sums, 0, split);
    const tails = this.#partialSums(sums, split, this.open.length);
    const width = sums.length;
    const totals = new Float64Array(width);
    const tailCount = countOf(this.open.slice(split));
    for (let deal = 0, head = 0; deal < this.size; head += width) {
      for (let tail = 0, end = deal + tailCount; deal < end; tail += width, deal++) {
        if ((heads[head + only.sum] as number) + (tails[tail + only.sum] as number) < only.least) continue;
        for (let at = 0; at < width; at++) totals[at] = (heads[head + at] as number) + (tails[tail + at] as number);
        visit(totals, deal);
      }
    }
  }

  /** For each way to settle these issues, one after another, its sums. */
  #partialSums(sums: Sum[], from: number, to: number): Float64Array {
    let rows: Float64Array = Float64Array.from(sums, ({ base }) => (from === 0 ? base : 0));
    for (let issue = from; issue < to; issue++) rows = this.extend(rows, sums, issue);
    return rows;
  }

  /** `rows` holds sums, one set after another. Gives each set with each open option of the issue added. */
  extend(rows: Float64Array, sums: Sum[], issue: number): Float64Array {
    const steps = (this.open[issue] ?? []).map((option) => sums.map(({ values }) => values[issue]?.[option] ?? 0));
    const next = new Float64Array(rows.length * steps.length);
    for (let row = 0, out = 0; row < rows.length; row += sums.length) {
      for (const step of steps) {
        for (let at = 0; at < step.length; at++) next[out++] = (rows[row + at] as number) + (step[at] as number);
      }
    }
    return next;
  }
}

function countOf(open: number[][]): number {
  return open.reduce((product, { length }) => product * length, 1);
}

/** Keeps the deals with the highest worth. Of equal ones it keeps those that came first. */
export class Shortlist {
  readonly #kept: { deal: number; worth: number }[] = [];
  readonly #length: number;
  /** A deal must be worth more than this to get in. */
  bar = -Infinity;

  constructor(length: number) {
    this.#length = length;
  }

  offer(deal: number, worth: number): void {
    if (worth <= this.bar) return;
    this.#kept.splice(this.#kept.findLastIndex((kept) => kept.worth >= worth) + 1, 0, { deal, worth });
    this.#kept.length = Math.min(this.#kept.length, this.#length);
    this.bar = this.#kept[this.#length - 1]?.worth ?? -Infinity;
  }

  /** Best first. */
  get deals(): number[] {
    return this.#kept.map(({ deal }) => deal);
  }
}
