import { pairs } from 'd3-array';
import { CEILING, FIXED_RULE } from '../../domains/kit/baselines.ts';
import type { Figure } from './capability.ts';
import { INFORMED_AGENT, MUSTER, SINGLE_AGENT } from './entrants.ts';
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

/** On the seeds on which both have the figure. */
function gapsBetween(ours: Figures[], theirs: Figures[], id: string): number[] {
  const gaps = ours.map((run, index) => (run[id] ?? Number.NaN) - (theirs[index]?.[id] ?? Number.NaN));
  return gaps.filter((gap) => !Number.isNaN(gap));
}

function differenceOf(ours: Figures[], theirs: Figures[], id: string): Difference | null {
  const known = gapsBetween(ours, theirs, id);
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
  const gains = runs.map((_figures, run) => ({ above: gainOf(MUSTER, run), below: gainOf(CEILING, run) }));
  return ratioOf(gains.filter(({ above, below }) => !Number.isNaN(above + below)));
}

/** What each step from the fixed rule to Muster gains on the first figure. The three add up to the whole difference. */
export interface Gains {
  /** From the fixed rule to one agent that searches on its own view. */
  searching: Interval;
  /** From that to the same agent told every observation. */
  sharing: Interval;
  /** From that to all agents, who must disclose what they know and agree. */
  bargaining: Interval;
}

export function gainsOf([loss]: Figure[], contenders: Contender[]): Gains | null {
  const [searching, sharing, bargaining] = pairs([FIXED_RULE, SINGLE_AGENT, INFORMED_AGENT, MUSTER]).map((ids) => {
    const [before = [], after = []] = ids.map((id) => contenders.find((contender) => contender.id === id)?.runs);
    const [more, less] = loss?.better === 'higher' ? [after, before] : [before, after];
    return meanOf(gapsBetween(more, less, loss?.id ?? ''));
  });
  return searching && sharing && bargaining ? { searching, sharing, bargaining } : null;
}
