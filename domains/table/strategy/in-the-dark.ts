import { canAgreeWithout } from '../../../protocol/agreement.ts';
import type { AgentView } from '../../../protocol/view.ts';
import { ENOUGH, electorateOf } from '../deals.ts';
import { Shortlist, type Sum, sumAt } from '../space.ts';
import { type Stake, Stakes } from '../stakes.ts';
import type { TableView } from '../world.ts';
import { demandAt, lowestOfferAt } from './demand.ts';
import { guessGains } from './guess.ts';
import type { Offers, TabledDeal } from './tabled.ts';

/** How many deals a party proposes in an exchange. More did no better on generated tables, and make a longer record. */
const PROPOSALS = 4;
/** How far a guessed gain may be off. A deal that is guessed to miss a threshold then still has some worth. */
const DOUBT = 0.15;
/** A party accepts no offer under this share for as long as one whose consent is needed has conceded nothing. */
const DEMAND_AGAINST_THE_UNMOVED = 0.6;
/** At a table with no more deals than this, a party may well have nothing to concede. */
const FEW_DEALS = 20;

/** Bargains while some position is undisclosed. Gives null if the party knows that no deal which it could accept can pass. */
export function bargainInTheDark(own: TableView, turn: AgentView, tabled: TabledDeal[]): Offers | null {
  const { self, exchange, maxExchanges } = turn;
  const stakes = new Stakes(own, self.id);
  const { space, all } = stakes;
  const mine = all.findIndex(({ party }) => party === self.id);
  let best = -Infinity;
  stakes.scan((surpluses) => {
    if ((surpluses[mine] as number) > best && stakes.support(surpluses) >= 0) best = surpluses[mine] as number;
  });
  if (best < ENOUGH) return null;

  const unknown = own.parties.filter((id) => !all.some(({ party }) => party === id));
  const isStonewalled = !canAgreeWithout(
    electorateOf(own),
    unknown.filter((id) => isUnmoved(id, own, space.size, tabled)),
  );
  const surplusFor = (share: number): number => (share === 0 ? ENOUGH : Math.min(best, share * best));
  const demand = surplusFor(Math.max(demandAt(exchange, maxExchanges), isStonewalled ? DEMAND_AGAINST_THE_UNMOVED : 0));

  // Sorted, since a product of decimals depends on the order of its factors.
  const { surplus: ownSurplus } = all[mine] as Stake;
  const guesses = unknown.map((id) => JSON.stringify(guessGains(id, space, ownSurplus, tabled, turn))).sort();
  const sums: Sum[] = [...all.map(({ surplus }) => surplus), ...guesses.map((guess) => JSON.parse(guess))];
  const tried = new Set(tabled.map(({ deal }) => deal));
  const offers = new Shortlist(exchange === 1 ? 1 : PROPOSALS);
  space.scan(
    sums,
    (totals, deal) => {
      const worth = worthOf(all, totals);
      if (worth > offers.bar && !tried.has(deal) && stakes.support(totals) >= 0) offers.offer(deal, worth);
    },
    { sum: mine, least: surplusFor(lowestOfferAt(exchange, maxExchanges)) },
  );

  const propose = offers.deals.map((deal) => space.picksOf(deal));
  const surplus = (picks: number[]): number => stakes.at(picks)[mine] ?? 0;
  const worth = (picks: number[]): number =>
    worthOf(
      all,
      Float64Array.from(sums, (sum) => sumAt(sum, picks)),
    );
  const accept = tabled
    .map(({ picks }) => picks)
    .filter((picks) => surplus(picks) >= demand && stakes.support(stakes.at(picks)) >= 0)
    .concat(propose)
    .sort((a, b) => worth(b) - worth(a));
  return { propose, accept };
}

/** The product of all gains. `totals` has the known parties' surpluses, and then the guessed gains of the others. */
function worthOf(known: Stake[], totals: Float64Array): number {
  let product = 1;
  for (let at = 0; at < totals.length; at++) {
    const total = totals[at] as number;
    product *=
      at < known.length
        ? Math.max(total / (known[at] as Stake).span, 0.01)
        : (total + Math.sqrt(total * total + DOUBT * DOUBT)) / 2;
  }
  return product;
}

/** Whether it has backed no deal since its first offer. Conceding all to such a party would pay it for holding out. */
function isUnmoved(party: string, view: TableView, deals: number, tabled: TabledDeal[]): boolean {
  if (deals <= FEW_DEALS && view.private.includes(party)) return false;
  return new Set(tabled.flatMap(({ backedIn }) => backedIn.get(party) ?? [])).size === 1;
}
