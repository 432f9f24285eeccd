import { metresBetween, type Point } from '../kit/geometry.ts';
import { RULES } from './limits.ts';
import type { Bid } from './state.ts';

/** Whether no vehicle could cover this, even in a straight line at top speed, with sensor error in its favour. */
function isTooFar(topSpeed: number, from: Point, to: Point, seconds: number): boolean {
  return metresBetween(from, to) - RULES.toleranceMetres > topSpeed * seconds;
}

export function isElsewhere(a: Point, b: Point): boolean {
  return metresBetween(a, b) > RULES.toleranceMetres;
}

/** Whether a unit cannot have got to where it says that it is from where it was. */
export function outruns(topSpeed: number, bid: Bid, earlier: { at: Point; seconds: number } | null): boolean {
  return earlier !== null && isTooFar(topSpeed, earlier.at, bid.at, bid.seconds - earlier.seconds);
}

export function impossibleEta(
  topSpeed: number,
  bid: Bid,
  calls: readonly { id: string; at: Point }[],
): Bid['etas'][number] | undefined {
  return bid.etas.find(({ call, seconds }) =>
    calls.some(({ id, at }) => id === call && isTooFar(topSpeed, bid.at, at, seconds)),
  );
}
