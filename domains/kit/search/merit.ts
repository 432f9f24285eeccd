import { sacrificeOf } from '../../../agents/concession.ts';
import type { Electorate } from '../../../protocol/agreement.ts';
import { canBeAgreed, type Forecast, missesFloor, shortfall, type Target } from '../../../protocol/forecast.ts';

/** Compared from the left, and lower is better. */
export type Merit = number[];

export interface Tried {
  plan: unknown;
  forecast: Forecast;
  /** The gate would pass it, and enough voters may accept it. */
  passes: boolean;
  merit: Merit;
}

export function byMerit(a: { merit: Merit }, b: { merit: Merit }): number {
  const at = a.merit.findIndex((figure, index) => figure !== b.merit[index]);
  return at < 0 ? 0 : (a.merit[at] ?? 0) - (b.merit[at] ?? 0);
}

export function weigh(plan: unknown, forecast: Forecast, electorate: Electorate | null): Tried {
  const { violations, targets } = forecast;
  // The figures of an infeasible plan often get better the more infeasible it is, so they must not guide the search.
  if (violations.length > 0) return { plan, forecast, passes: false, merit: [violations.length, 0, 0, 0] };
  const missed = targets.filter(missesFloor);
  const passes = electorate ? canBeAgreed(forecast, electorate) : !missed.some(({ hard }) => hard);
  const distance = passes ? 0 : 1 + total(missed, (target) => shortfall(target, 1));
  return { plan, forecast, passes, merit: [0, distance, ...ofTargets(targets)] };
}

/** How good a feasible plan is for one agent alone. */
export function meritFor(agent: string, { forecast, merit }: Tried): Merit {
  return [...ofTargets(forecast.targets.filter((target) => target.agent === agent)), ...merit];
}

/** Of two plans that ask for the same sacrifice, the better is the one that goes further past the aspirations. */
function ofTargets(targets: Target[]): Merit {
  const lead = total(targets, ({ better, value, aspiration }) => (better === 'lower' ? -1 : 1) * (value - aspiration));
  return [sacrificeOf({ violations: [], metrics: {}, targets }), -lead];
}

/** Each figure counts as a share of its target's span. They are added in order, so that the agents' order plays no part. */
function total(targets: Target[], figureOf: (target: Target) => number): number {
  return targets
    .map((target) => figureOf(target) / (Math.abs(target.aspiration - target.floor) || Math.abs(target.floor) || 1))
    .sort((a, b) => a - b)
    .reduce((sum, share) => sum + share, 0);
}
