import type { Proof } from '../../protocol/domain.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { dealOf } from './deals.ts';
import { fairestDeals } from './fairness.ts';
import type { Deal } from './schema.ts';
import { Shortlist } from './space.ts';
import { Stakes } from './stakes.ts';
import type { TableView } from './world.ts';

const SHORTLIST = 8;
/** A prompt shows only the head of a shortlist, and the fairest deal must be in it. */
const HEAD = 4;

/** Deals that a party can accept and that the known positions do not rule out: its best, and the fairest. */
export function searchDeals(view: TableView, party: string): Deal[] {
  const stakes = new Stakes(view, party);
  const { space, all } = stakes;
  const own = all.findIndex((stake) => stake.party === party);
  const best = new Shortlist(1);
  stakes.scan((surpluses, deal) => {
    if (stakes.support(surpluses) >= 0) best.offer(deal, surpluses[own] ?? 0);
  });
  const fair = fairestDeals(stakes, SHORTLIST).map((picks) => space.numberOf(picks));
  const deals = [...new Set([...best.deals, ...fair])].slice(0, SHORTLIST).map((deal) => space.picksOf(deal));
  const worth = (picks: number[]): number => stakes.at(picks)[own] ?? 0;
  return [deals.slice(0, HEAD), deals.slice(HEAD)]
    .flatMap((part) => part.sort((a, b) => worth(b) - worth(a)))
    .map((picks) => dealOf(view, picks));
}

export function proveNoDeal(view: TableView): Proof | null {
  const stakes = new Stakes(view);
  if (fairestDeals(stakes).length > 0) return null;
  const undisclosed = view.parties.length - view.positions.length;
  const assuming = undisclosed > 0 ? `, even if the ${undisclosed} undisclosed parties accept anything` : '';
  return {
    method: 'enumeration',
    statement: `none of the ${stakes.space.size} possible deals meets the agreement rule${assuming}.`,
    figures: { deals: stakes.space.size, disclosedParties: view.positions.length },
  };
}

/** The fairest deal that may pass, and those on which the known party that fares worst falls least short. */
export function nearestDeals(view: TableView): Deal[] {
  if (view.positions.length === 0) return [];
  const stakes = new Stakes(view);
  const nearest = new Shortlist(LIMITS.escalationCandidates / 2);
  stakes.scan((surpluses, deal) => nearest.offer(deal, -stakes.worstMiss(surpluses)));
  const deals = [...fairestDeals(stakes), ...nearest.deals.map((deal) => stakes.space.picksOf(deal))];
  return deals.map((picks) => dealOf(view, picks));
}
