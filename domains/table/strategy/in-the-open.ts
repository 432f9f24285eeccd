import { canAgreeWithout } from '../../../protocol/agreement.ts';
import type { AgentView } from '../../../protocol/view.ts';
import { electorateOf, weigh } from '../deals.ts';
import { fairestDeals, nashShare } from '../fairness.ts';
import type { Picks } from '../space.ts';
import { Stakes } from '../stakes.ts';
import type { TableView } from '../world.ts';
import type { Offers, TabledDeal } from './tabled.ts';

/** Once the fairest deal has been refused, a party settles for one with this share of its Nash product, and for no less. */
const NEARLY_AS_FAIR = 0.9;
const RUNNERS_UP = 8;

/**
 * Bargains with every position disclosed, or gives null if no deal passes. Each party can then work out the same fairest
 * deal, and holding out for more would gain it nothing, so its demand falls to its share of that deal at once.
 */
export function bargainInTheOpen(view: TableView, turn: AgentView, tabled: TabledDeal[]): Offers | null {
  const stakes = new Stakes(view);
  const [fairest] = fairestDeals(stakes);
  if (!fairest) return null;
  const onTable = (picks: Picks): TabledDeal | undefined =>
    tabled.find(({ deal }) => deal === stakes.space.numberOf(picks));
  const offering = (deals: Picks[]): Offers => {
    const accept = deals.filter((picks) => weigh(view, picks).supporters.includes(turn.self.id));
    return { accept, propose: accept.filter((picks) => !onTable(picks)) };
  };

  // It counts as refused once everyone has known all positions, and has had a turn to answer it.
  const { acceptedBy = [], since = Infinity } = onTable(fairest) ?? {};
  if (turn.exchange < Math.max(since, firstExchangeInTheOpen(turn)) + 2) return offering([fairest]);

  const refusers = weigh(view, fairest).supporters.filter((party) => !acceptedBy.includes(party));
  const mine = stakes.all.findIndex(({ party }) => party === turn.self.id);
  const surplus = (picks: Picks): number => stakes.at(picks)[mine] ?? 0;
  const isFair = (picks: Picks): boolean => nashShare(stakes, picks, fairest) >= NEARLY_AS_FAIR;
  const others = canAgreeWithout(electorateOf(view), refusers) ? fairestDeals(new Stakes(without(view, refusers))) : [];
  if (others.length > 0) return offering(others);
  const tolerable = tabled
    .map(({ picks }) => picks)
    .filter((picks) => isFair(picks) || surplus(picks) >= surplus(fairest));
  return offering([
    ...tolerable,
    ...fairestDeals(stakes, RUNNERS_UP).filter((picks) => isFair(picks) && !onTable(picks)),
  ]);
}

/** The exchange after the last party's first citation. */
function firstExchangeInTheOpen({ messages }: AgentView): number {
  const citing = messages.filter(({ cites }) => cites?.length).toReversed();
  return 1 + Math.max(0, ...new Map(citing.map(({ from, exchange }) => [from, exchange])).values());
}

function without(view: TableView, absent: string[]): TableView {
  return {
    ...view,
    parties: view.parties.filter((party) => !absent.includes(party)),
    positions: view.positions.filter(({ party }) => !absent.includes(party)),
  };
}
