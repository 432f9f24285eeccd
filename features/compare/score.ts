import { CEILING, FIXED_RULE } from '../../domains/kit/baselines.ts';
import type { Figure } from './capability.ts';
import { MUSTER } from './entrants.ts';
import { type Interval, meanOf, ratioOf } from './paired.ts';

/** By figure id. Null where a run has no such figure, as with a mean of nothing. */
export type Figures = Record<string, number | null>;

/** Muster's figure less a baseline's, over the seeds on which both have it. */
export interface Difference extends Interval {
  /** On how many seeds Muster's was lower, the same and higher. */
  lower: number;
  same: number;
  higher: number;
}

export interface Contender {
  id: string;
  label: string;
  description: string;
  means: Figures;
  /** By figure id. Empty for Muster itself. */
  differences: Record<string, Difference>;
  /** One for each seed, in the same order for every contender. */
  runs: Figures[];
}

/** Muster must be the first. */
export function scoreContenders(field: Omit<Contender, 'means' | 'differences'>[], figures: Figure[]): Contender[] {
  const ours = field[0]?.runs ?? [];
  return field.map(({ id, label, description, runs }, place) => {
    const means = figures.map(({ id }) => [id, meanOf(runs.flatMap((run) => run[id] ?? []))?.value ?? null]);
    const differences = figures.flatMap(({ id }) => {
      const difference = place > 0 && differenceOf(ours, runs, id);
      return difference ? [[id, difference]] : [];
    });
    return {
      id,
      label,
      description,
      means: Object.fromEntries(means),
      differences: Object.fromEntries(differences),
      runs,
    };
  });
}

function differenceOf(ours: Figures[], theirs: Figures[], id: string): Difference | null {
  const gaps = ours.map((run, index) => (run[id] ?? Number.NaN) - (theirs[index]?.[id] ?? Number.NaN));
  const known = gaps.filter((gap) => !Number.isNaN(gap));
  const count = (sign: number): number => known.filter((gap) => Math.sign(gap) === sign).length;
  const estimate = meanOf(known);
  return estimate && { ...estimate, lower: count(-1), same: count(0), higher: count(1) };
}

/**
 * How much of the distance from the fixed rule's loss to the ceiling's Muster closes. Scenarios that share a seed share
 * its luck, so their losses are added up and count as one sample.
 */
export function shareClosed(scenarios: { figures: Figure[]; contenders: Contender[] }[]): Interval | null {
  const gainOf = (id: string, run: number): number =>
    scenarios.reduce((total, { figures: [loss], contenders }) => {
      const lossOf = (who: string): number =>
        contenders.find((contender) => contender.id === who)?.runs[run]?.[loss?.id ?? ''] ?? Number.NaN;
      return total + (loss?.better === 'higher' ? -1 : 1) * (lossOf(FIXED_RULE) - lossOf(id));
    }, 0);
  const runs = scenarios[0]?.contenders[0]?.runs ?? [];
  const pairs = runs.map((_figures, run) => ({ above: gainOf(MUSTER, run), below: gainOf(CEILING, run) }));
  return ratioOf(pairs.filter(({ above, below }) => !Number.isNaN(above + below)));
}
