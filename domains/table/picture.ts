import { dealOf, type WeighedDeal, weigh } from './deals.ts';
import { fairestDeals, nashShare } from './fairness.ts';
import { forecastDeal, weighDeal } from './forecast.ts';
import type { PicturedDeal, TablePicture } from './picture-types.ts';
import type { Deal } from './schema.ts';
import { Shortlist } from './space.ts';
import { type Stake, Stakes } from './stakes.ts';
import type { TableView, TableWorld } from './world.ts';

const DEALS_PICTURED = 100;
/** A frontier has at most one deal for each of this many steps of a party's score. */
const FRONTIER_STEPS = 120;

export function pictureOf(world: TableWorld, shared: TableView, plan: Deal | null): TablePicture {
  const stakes = new Stakes(world);
  const { space } = stakes;
  const [fairest] = fairestDeals(stakes);
  const pictured = ({ picks, ...figures }: WeighedDeal): PicturedDeal => ({
    ...dealOf(world, picks),
    ...figures,
    nashShare: fairest ? nashShare(stakes, picks, fairest) : null,
  });
  const failing = new Shortlist(DEALS_PICTURED);
  let passingCount = 0;
  stakes.scan((surpluses, deal) => {
    if (stakes.support(surpluses) >= 0) passingCount++;
    else failing.offer(deal, -stakes.worstMiss(surpluses));
  });
  const listed = [...fairestDeals(stakes, DEALS_PICTURED), ...failing.deals.map((deal) => space.picksOf(deal))];
  const frontiers = frontiersOf(stakes);
  const isWhole = plan !== null && plan.choices.length > 0 && forecastDeal(world, plan).violations.length === 0;
  return {
    issues: world.issues,
    parties: world.positions.map(({ party, threshold, scores }) => ({
      id: party,
      threshold,
      disclosed: shared.positions.some((known) => known.party === party),
      private: world.private.includes(party),
      scores,
      frontier: (frontiers.get(party) ?? []).map((deal) => space.picksOf(deal)),
    })),
    dealCount: space.size,
    passingCount,
    deals: listed.slice(0, DEALS_PICTURED).map((picks) => pictured(weigh(world, picks))),
    chosen: isWhole ? pictured(weighDeal(world, plan)) : null,
  };
}

/** For each party, the deals that no other beats both for it and for the others' mean gain, its worst first. */
function frontiersOf(stakes: Stakes): Map<string, number[]> {
  const { space, all } = stakes;
  const curves = all.map(({ surplus }) => {
    const [least, most] = space.rangeOf(surplus);
    const others = new Float64Array(FRONTIER_STEPS + 1).fill(-Infinity);
    return { least, perUnit: FRONTIER_STEPS / (most - least || 1), others, deals: new Int32Array(others.length) };
  });
  stakes.scan((surpluses, deal) => {
    let sum = 0;
    for (let at = 0; at < all.length; at++) sum += (surpluses[at] as number) / (all[at] as Stake).span;
    for (let at = 0; at < all.length; at++) {
      const { least, perUnit, others, deals } = curves[at] as (typeof curves)[number];
      const own = surpluses[at] as number;
      const [step, rest] = [Math.floor((own - least) * perUnit), sum - own / (all[at] as Stake).span];
      if (rest <= (others[step] as number)) continue;
      others[step] = rest;
      deals[step] = deal;
    }
  });
  const unbeaten = curves.map(({ others, deals }) =>
    [...deals].filter((_deal, step) => (others[step] as number) > Math.max(...others.subarray(step + 1)) + 1e-9),
  );
  return new Map(all.map(({ party }, at) => [party, unbeaten[at] ?? []]));
}
