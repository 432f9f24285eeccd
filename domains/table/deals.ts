import { type Electorate, meetsRule } from '../../protocol/agreement.ts';
import type { Deal } from './schema.ts';
import type { Position, TableView } from './world.ts';

/** A deal as the index of the chosen option of each issue. */
export type Picks = number[];

export interface WeighedDeal {
  picks: Picks;
  /** One for each known position, in their order. */
  totals: number[];
  /** The parties that can accept it, for all that the view knows: an undisclosed party might accept anything. */
  supporters: string[];
  passes: boolean;
}

export function electorateOf({ parties, rule }: TableView): Electorate {
  return { voters: parties.map((id) => ({ id, weight: 1 })), rule };
}

/** Rounding keeps sums such as 0.1 + 0.7 from falling just short of a threshold of 0.8. */
function totalOf({ scores }: Position, picks: Picks): number {
  const sum = picks.reduce((total, pick, issue) => total + (scores[issue]?.[pick] ?? 0), 0);
  return Math.round(sum * 1e6) / 1e6 + 0;
}

export function weigh(view: TableView, picks: Picks, electorate: Electorate = electorateOf(view)): WeighedDeal {
  const totals = view.positions.map((position) => totalOf(position, picks));
  const against = view.positions.filter(({ threshold }, index) => (totals[index] ?? 0) < threshold);
  const supporters = view.parties.filter((id) => !against.some(({ party }) => party === id));
  return { picks, totals, supporters, passes: meetsRule(electorate, supporters) };
}

/** Every deal that uses no withdrawn option, in a fixed order. */
export function weighAll(view: TableView): WeighedDeal[] {
  const electorate = electorateOf(view);
  const all = view.issues.reduce<Picks[]>(
    (partial, { options, withdrawn }) => {
      const open = options.flatMap((option, index) => (withdrawn.includes(option) ? [] : [index]));
      return partial.flatMap((picks) => open.map((index) => [...picks, index]));
    },
    [[]],
  );
  return all.map((picks) => weigh(view, picks, electorate));
}

export function dealOf({ issues }: TableView, picks: Picks): Deal {
  return { choices: issues.map(({ id, options }, index) => ({ issue: id, option: options[picks[index] ?? 0] ?? '' })) };
}
