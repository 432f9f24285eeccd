import { dealOf, type WeighedDeal, weighAll } from './deals.ts';
import { forecastDeal, weighDeal } from './forecast.ts';
import type { PicturedDeal, TablePicture } from './picture-types.ts';
import type { Deal } from './schema.ts';
import type { TableView, TableWorld } from './world.ts';

const DEALS_PICTURED = 100;

export function pictureOf(world: TableWorld, shared: TableView, plan: Deal | null): TablePicture {
  const shortfallOf = ({ totals }: WeighedDeal): number =>
    world.positions.reduce((sum, { threshold }, party) => sum + Math.max(0, threshold - (totals[party] ?? 0)), 0);
  const pictured = ({ picks, ...figures }: WeighedDeal): PicturedDeal => ({ ...dealOf(world, picks), ...figures });
  const all = weighAll(world)
    .map((deal) => ({ deal, shortfall: shortfallOf(deal) }))
    .sort((a, b) => Number(b.deal.passes) - Number(a.deal.passes) || a.shortfall - b.shortfall);
  const isWhole = plan !== null && plan.choices.length > 0 && forecastDeal(world, plan).violations.length === 0;
  return {
    issues: world.issues,
    parties: world.positions.map(({ party, threshold, scores }) => ({
      id: party,
      threshold,
      disclosed: shared.positions.some((known) => known.party === party),
      scores,
    })),
    dealCount: all.length,
    passingCount: all.filter(({ deal }) => deal.passes).length,
    deals: all.slice(0, DEALS_PICTURED).map(({ deal }) => pictured(deal)),
    chosen: isWhole ? pictured(weighDeal(world, plan)) : null,
  };
}
