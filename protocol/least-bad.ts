import type { Option } from './escalation.ts';
import { type Forecast, shortfall } from './forecast.ts';

/**
 * How far each floor is missed, worst first, as a share of the distance from that target's aspiration to its floor. Where
 * the two are the same, the floor's own size stands in for that distance.
 */
function missesOf({ targets }: Forecast): number[] {
  return targets
    .map((target) => shortfall(target, 1) / (Math.abs(target.aspiration - target.floor) || Math.abs(target.floor) || 1))
    .sort((a, b) => b - a);
}

/** The smallest worst miss first, then by the next worst, and then those that more agents accepted. Ties keep their order. */
export function leastBadFirst<Plan extends Pick<Option, 'acceptedBy'> & { forecast: Forecast }>(plans: Plan[]): Plan[] {
  return plans.toSorted((a, b) => {
    const [ofA, ofB] = [missesOf(a.forecast), missesOf(b.forecast)];
    const gaps = (ofA.length > ofB.length ? ofA : ofB).map((_miss, at) => (ofA[at] ?? 0) - (ofB[at] ?? 0));
    return gaps.find((gap) => gap !== 0) ?? (b.acceptedBy?.length ?? 0) - (a.acceptedBy?.length ?? 0);
  });
}
