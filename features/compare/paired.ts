import { mean, variance } from 'd3-array';
import jStat from 'jstat';

/** With its 95% interval, or with nulls where the runs cannot bound it. */
export interface Interval {
  value: number;
  low: number | null;
  high: number | null;
}

function rounded(value: number): number {
  return Math.round(value * 10_000) / 10_000 + 0;
}

function interval(value: number, centre: number, reach: number): Interval {
  const bounded = Number.isFinite(reach);
  return {
    value: rounded(value),
    low: bounded ? rounded(centre - reach) : null,
    high: bounded ? rounded(centre + reach) : null,
  };
}

/** What a sample's variance is multiplied by to give the square of its mean's margin, by Student's t. */
function widening(count: number): number {
  return count < 2 ? Number.NaN : jStat.studentt.inv(0.975, count - 1) ** 2 / count;
}

/** Given the differences between two planners seed by seed, this is the paired t interval. */
export function meanOf(values: number[]): Interval | null {
  const centre = mean(values);
  if (centre === undefined) return null;
  return interval(centre, centre, Math.sqrt(widening(values.length) * (variance(values) ?? 0)));
}

/**
 * The ratio of two means over the same seeds, with Fieller's interval: the ratios r for which the paired interval of
 * `above - r * below` holds zero. That has no bounds when `below` itself cannot be told from zero.
 */
export function ratioOf(pairs: { above: number; below: number }[]): Interval | null {
  const [above = 0, below = 0] = [mean(pairs, (pair) => pair.above), mean(pairs, (pair) => pair.below)];
  if (below <= 0) return null;
  const spread = (of: (pair: (typeof pairs)[number]) => number): number =>
    widening(pairs.length) * (variance(pairs, of) ?? 0);
  const [ofAbove, ofBelow] = [spread((pair) => pair.above), spread((pair) => pair.below)];
  const ofBoth = (spread((pair) => pair.above + pair.below) - ofAbove - ofBelow) / 2;
  const [a, b, c] = [below ** 2 - ofBelow, above * below - ofBoth, above ** 2 - ofAbove];
  return interval(above / below, b / a, a > 0 ? Math.sqrt(Math.max(0, b * b - a * c)) / a : Infinity);
}
