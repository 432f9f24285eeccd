import type { Proposal } from '../../../api/types.ts';

/** Private parties try hundreds of deals, and more columns than this cannot be read. */
const PLANS_SHOWN = 16;

/** In their own order. The committed plan is always among them. */
export function mostAccepted(proposals: Proposal[]): Proposal[] {
  const backing = ({ committed, cells }: Proposal): number =>
    Number(committed) + cells.filter(({ stance }) => stance === 'accepted' || stance === 'voided').length;
  const kept = proposals.toSorted((a, b) => backing(b) - backing(a)).slice(0, PLANS_SHOWN);
  return proposals.filter((proposal) => kept.includes(proposal));
}

/** Says that a list is cut, if it is. */
export function cutNote(shown: Proposal[], all: Proposal[]): string {
  return shown.length < all.length ? ` the ${shown.length} of ${all.length} plans that have most acceptances` : '';
}
