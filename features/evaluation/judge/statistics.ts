import type { Verdict } from '../score.ts';

/** For intervals of 95 per cent. */
export const Z = 1.959964;

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** A failure is what the judge is there to find, so it is the positive class. */
interface Confusion {
  caught: number;
  missed: number;
  falseAlarms: number;
  cleared: number;
}

/** A figure is null where the labels cannot give it, such as recall when none of them is a failure. */
interface Agreement extends Confusion {
  labelled: number;
  /** Labelled outputs that have no verdict. They enter none of the figures. */
  unscored: number;
  recall: Estimate | null;
  falseAlarmRate: Estimate | null;
  balancedAccuracy: Estimate | null;
  kappa: Estimate | null;
}

/** With Wilson's interval, which stays honest for few cases and at 0 or 1. */
export function proportion(hits: number, total: number, z = Z): Estimate | null {
  if (total === 0) return null;
  const value = hits / total;
  const centre = (hits + z ** 2 / 2) / (total + z ** 2);
  const reach = (z * Math.sqrt(total * value * (1 - value) + z ** 2 / 4)) / (total + z ** 2);
  return { value, low: hits === 0 ? 0 : centre - reach, high: hits === total ? 1 : centre + reach };
}

/** The mean of two independent proportions, with their intervals combined by squaring and adding (Newcombe's way). */
function mean(a: Estimate | null, b: Estimate | null): Estimate | null {
  if (!a || !b) return null;
  const value = (a.value + b.value) / 2;
  return {
    value,
    low: value - Math.hypot(a.value - a.low, b.value - b.low) / 2,
    high: value + Math.hypot(a.high - a.value, b.high - b.value) / 2,
  };
}

/** The interval is Wilson's for the observed agreement, rescaled with the agreement by chance taken as fixed. */
function cohensKappa({ caught, missed, falseAlarms, cleared }: Confusion): Estimate | null {
  const total = caught + missed + falseAlarms + cleared;
  const observed = proportion(caught + cleared, total);
  const chance =
    ((caught + missed) * (caught + falseAlarms) + (cleared + falseAlarms) * (cleared + missed)) / total ** 2;
  if (!observed || chance === 1) return null;
  const rescale = (agreement: number): number => Math.max(-1, (agreement - chance) / (1 - chance));
  return { value: rescale(observed.value), low: rescale(observed.low), high: rescale(observed.high) };
}

export function agreementOf(pairs: readonly { label: 'pass' | 'fail'; verdict: Verdict }[]): Agreement {
  const count = (label: string, verdict: Verdict): number =>
    pairs.filter((pair) => pair.label === label && pair.verdict === verdict).length;
  const confusion = {
    caught: count('fail', 'fail'),
    missed: count('fail', 'pass'),
    falseAlarms: count('pass', 'fail'),
    cleared: count('pass', 'pass'),
  };
  const recall = proportion(confusion.caught, confusion.caught + confusion.missed);
  const passes = confusion.falseAlarms + confusion.cleared;
  return {
    labelled: pairs.length,
    unscored: count('fail', 'unscored') + count('pass', 'unscored'),
    ...confusion,
    recall,
    falseAlarmRate: proportion(confusion.falseAlarms, passes),
    balancedAccuracy: mean(recall, proportion(confusion.cleared, passes)),
    kappa: cohensKappa(confusion),
  };
}
