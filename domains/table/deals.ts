import { type Electorate, meetsRule } from '../../protocol/agreement.ts';
import type { Deal } from './schema.ts';
import type { Picks, Sum } from './space.ts';
import type { Position, TableView } from './world.ts';

/**
 * Scores are added as whole numbers of these units, so that a total does not depend on the order of the additions. It is
 * then rounded to millionths, which keeps three thirds from falling just short of a threshold of 1.
 */
export const UNITS_PER_POINT = 1e8;
const UNITS_PER_MILLIONTH = 100;

/** A surplus of at least this rounds to the threshold or above. */
export const ENOUGH = -UNITS_PER_MILLIONTH / 2;

export interface WeighedDeal {
  picks: Picks;
  /** One for each known position, in their order. */
  totals: number[];
  /** The parties whose thresholds it is known to meet. */
  supporters: string[];
  /** Whether they are enough for the rule. */
  passes: boolean;
}

export function electorateOf({ parties, rule }: TableView): Electorate {
  return { voters: parties.map((id) => ({ id, weight: 1 })), rule };
}

/** By how much a deal exceeds the party's threshold, in units. */
export function surplusOf({ scores, threshold }: Position): Sum {
  const nearest = Math.round(threshold * 1e6);
  const millionths = nearest / 1e6 < threshold ? nearest + 1 : nearest;
  return {
    base: -millionths * UNITS_PER_MILLIONTH,
    values: scores.map((row) => row.map((score) => Math.round(score * UNITS_PER_POINT))),
  };
}

export function totalOf({ scores }: Position, picks: Picks): number {
  const values = picks.map((pick, issue) => Math.round((scores[issue]?.[pick] ?? 0) * UNITS_PER_POINT));
  return Math.round(values.reduce((a, b) => a + b, 0) / UNITS_PER_MILLIONTH) / 1e6 + 0;
}

export function weigh(view: TableView, picks: Picks): WeighedDeal {
  const totals = view.positions.map((position) => totalOf(position, picks));
  const supporters = view.positions.flatMap(({ party, threshold }, at) => ((totals[at] ?? 0) < threshold ? [] : party));
  return { picks, totals, supporters, passes: meetsRule(electorateOf(view), supporters) };
}

export function dealOf({ issues }: TableView, picks: Picks): Deal {
  return { choices: issues.map(({ id, options }, index) => ({ issue: id, option: options[picks[index] ?? 0] ?? '' })) };
}

export function picksOf({ issues }: TableView, { choices }: Deal): Picks {
  return issues.map(({ id, options }) => options.indexOf(choices.find(({ issue }) => issue === id)?.option ?? ''));
}
