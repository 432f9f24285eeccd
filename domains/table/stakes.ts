import { canAgreeWithout } from '../../protocol/agreement.ts';
import { ENOUGH, electorateOf, surplusOf, UNITS_PER_POINT } from './deals.ts';
import { DealSpace, type Picks, type Sum, sumAt } from './space.ts';
import type { Position, TableView } from './world.ts';

export interface Stake {
  party: string;
  surplus: Sum;
  /**
   * A party's gain is its surplus as a share of this: the surplus from its best deal or, if no deal gains it anything, the
   * size of its threshold.
   */
  span: number;
  /** No deal passes without it. */
  needed: boolean;
}

/** What the known parties stand to gain from each deal. Methods take their surpluses, in the order of `all`. */
export class Stakes {
  readonly space: DealSpace;
  /** In an order that their scores decide, so that no sum or product depends on their names or places. */
  readonly all: Stake[];
  /** How many of the known parties must accept, if every unknown one does. */
  readonly #quorum: number;

  /** With `forParty`, a deal counts as passing only if that party can accept it too. */
  constructor(view: TableView, forParty?: string) {
    const { rule, parties, positions, issues } = view;
    const electorate = electorateOf(view);
    const keyOf = ({ threshold, scores }: Position): string => JSON.stringify([threshold, scores]);
    this.space = new DealSpace(issues);
    this.all = positions
      .toSorted((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)))
      .map((position) => {
        const surplus = surplusOf(position);
        const most = sumAt(surplus, this.space.bestFor(surplus));
        const span = most >= -ENOUGH ? most : Math.abs(surplus.base) || UNITS_PER_POINT;
        return {
          party: position.party,
          surplus,
          span,
          needed: position.party === forParty || !canAgreeWithout(electorate, [position.party]),
        };
      });
    this.#quorum = (typeof rule === 'object' ? rule.atLeast : parties.length) - (parties.length - positions.length);
  }

  /** The same for two tables at which every deal fares the same. */
  get key(): string {
    return JSON.stringify([this.space.open, this.#quorum, this.all.map(({ surplus, needed }) => [surplus, needed])]);
  }

  scan(visit: (surpluses: Float64Array, deal: number) => void): void {
    this.space.scan(
      this.all.map(({ surplus }) => surplus),
      visit,
    );
  }

  at(picks: Picks): Float64Array {
    return Float64Array.from(this.all, ({ surplus }) => sumAt(surplus, picks));
  }

  /** How many known parties can accept, or -1 if the deal fails whatever the unknown ones do. */
  support(surpluses: ArrayLike<number>): number {
    let count = 0;
    for (let at = 0; at < this.all.length; at++) {
      if ((surpluses[at] as number) >= ENOUGH) count++;
      else if ((this.all[at] as Stake).needed) return -1;
    }
    return count < this.#quorum ? -1 : count;
  }

  /** The largest share of its span by which a party falls short. It is negative when all have something to spare. */
  worstMiss(surpluses: ArrayLike<number>): number {
    let worst = -Infinity;
    for (let at = 0; at < this.all.length; at++)
      worst = Math.max(worst, -(surpluses[at] as number) / (this.all[at] as Stake).span);
    return worst;
  }
}
