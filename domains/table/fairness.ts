import { LRUCache } from 'lru-cache';
import { ENOUGH } from './deals.ts';
import type { Picks } from './space.ts';
import type { Stake, Stakes } from './stakes.ts';

/** Every party of a round asks the same question, and on a large table the answer takes a while. */
const found = new LRUCache<string, number[]>({ max: 8 });

/** How good a bargain a deal is. Each field counts only between deals that are equal in those before it. */
interface Merit {
  /** The parties that can accept it, or -1 if it does not pass. */
  support: number;
  /** Those of them that gain anything. Counting them keeps one party at its threshold from making every product zero. */
  gainers: number;
  /** The Nash product of their gains. */
  product: number;
  /** The sum of every party's gain or loss, by which a dominated deal never wins. */
  sum: number;
}

function meritOf(stakes: Stakes, surpluses: Float64Array, support = stakes.support(surpluses)): Merit {
  const merit = { support, gainers: 0, product: 1, sum: 0 };
  for (let at = 0; at < surpluses.length; at++) {
    const surplus = surpluses[at] as number;
    const gain = surplus / (stakes.all[at] as Stake).span;
    merit.sum += gain;
    if (surplus < -ENOUGH) continue;
    merit.gainers++;
    merit.product *= gain;
  }
  return merit;
}

function lead(a: Merit, b: Merit): number {
  return a.support - b.support || a.gainers - b.gainers || a.product - b.product || a.sum - b.sum;
}

/** The Nash bargaining solution among the known parties, fairest first, and then the runners-up. Only deals that can pass count. */
export function fairestDeals(stakes: Stakes, count = 1): Picks[] {
  const key = `${count} ${stakes.key}`;
  const deals = found.get(key) ?? findFairest(stakes, count);
  found.set(key, deals);
  return deals.map((deal) => stakes.space.picksOf(deal));
}

function findFairest(stakes: Stakes, count: number): number[] {
  const kept: { deal: number; merit: Merit }[] = [];
  stakes.scan((surpluses, deal) => {
    const support = stakes.support(surpluses);
    const last = kept[count - 1]?.merit;
    if (support < (last?.support ?? 0)) return;
    const merit = meritOf(stakes, surpluses, support);
    if (last && lead(merit, last) <= 0) return;
    kept.splice(kept.findLastIndex((other) => lead(other.merit, merit) >= 0) + 1, 0, { deal, merit });
    kept.length = Math.min(kept.length, count);
  });
  return kept.map(({ deal }) => deal);
}

/** A deal's Nash product as a share of the fairest deal's. It is 0 if fewer parties can accept it, or fewer gain. */
export function nashShare(stakes: Stakes, picks: Picks, fairest: Picks): number {
  const [own, best] = [meritOf(stakes, stakes.at(picks)), meritOf(stakes, stakes.at(fairest))];
  return own.support === best.support && own.gainers === best.gainers ? own.product / best.product : 0;
}
