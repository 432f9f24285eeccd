import type { Proof } from '../../protocol/domain.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { dealOf, type WeighedDeal, weighAll } from './deals.ts';
import type { Deal } from './schema.ts';
import type { TableView } from './world.ts';

const SHORTLIST = 8;

/** A party's best deals that meet its threshold and that the known positions do not rule out. */
export function searchDeals(view: TableView, party: string): Deal[] {
  const own = view.positions.findIndex((position) => position.party === party);
  return weighAll(view)
    .filter(({ passes, supporters }) => passes && supporters.includes(party))
    .sort((a, b) => (b.totals[own] ?? 0) - (a.totals[own] ?? 0))
    .slice(0, SHORTLIST)
    .map(({ picks }) => dealOf(view, picks));
}

export function proveNoDeal(view: TableView): Proof | null {
  const all = weighAll(view);
  if (all.some(({ passes }) => passes)) return null;
  const undisclosed = view.parties.length - view.positions.length;
  const assuming = undisclosed > 0 ? `, even if the ${undisclosed} undisclosed parties accept anything` : '';
  return {
    method: 'enumeration',
    statement: `none of the ${all.length} possible deals meets the agreement rule${assuming}.`,
    figures: { deals: all.length, disclosedParties: view.positions.length },
  };
}

/** The deals on which the known parties fall least short of their thresholds in all. */
export function nearestDeals(view: TableView): Deal[] {
  const gap = ({ totals }: WeighedDeal): number =>
    view.positions.reduce((sum, { threshold }, index) => sum + Math.max(0, threshold - (totals[index] ?? 0)), 0);
  const sum = ({ totals }: WeighedDeal): number => totals.reduce((a, b) => a + b, 0);
  return weighAll(view)
    .map((deal) => ({ ...deal, gap: gap(deal), sum: sum(deal) }))
    .sort((a, b) => Number(b.passes) - Number(a.passes) || a.gap - b.gap || b.sum - a.sum)
    .slice(0, LIMITS.escalationCandidates / 2)
    .map(({ picks }) => dealOf(view, picks));
}
