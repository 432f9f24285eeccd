import type { Offer } from '../../protocol/domain.ts';
import { ceiling, fixedRule } from '../kit/baselines.ts';
import { dealOf, surplusOf } from './deals.ts';
import { fairestDeals } from './fairness.ts';
import { NO_DEAL, weighDeal } from './forecast.ts';
import { allPrivate, generateTable } from './generate.ts';
import { undominated } from './pareto.ts';
import type { Deal, TableScenario } from './schema.ts';
import { DealSpace, type Picks, sumAt } from './space.ts';
import { Stakes } from './stakes.ts';
import type { TableView, TableWorld } from './world.ts';

/**
 * The straight line to the nearest undominated deal, with each party's scores scaled from its worst deal (0) to its best (1).
 * Null where there are too many of them to list.
 */
export function paretoDistance(view: TableView, picks: Picks): number | null {
  const space = new DealSpace(view.issues);
  const sums = view.positions.map(surplusOf);
  const own = sums.map((sum) => sumAt(sum, picks));
  const ranges = sums.map((sum) => space.rangeOf(sum)).map(([least, most]) => most - least || 1);
  const { rows: front, stride } = undominated(space, sums);
  if (stride > 1) return null;
  let nearest = Infinity;
  for (let row = 0; row < front.length; row += sums.length) {
    const gaps = own.map((total, at) => ((front[row + at] as number) - total) / (ranges[at] as number));
    nearest = Math.min(nearest, Math.hypot(...gaps));
  }
  return nearest;
}

function firstOptions(view: TableView): Deal {
  return dealOf(view, new DealSpace(view.issues).picksOf(0));
}

function fairest(view: TableView): Deal {
  const [picks] = fairestDeals(new Stakes(view));
  return picks ? dealOf(view, picks) : NO_DEAL;
}

export const comparison: Offer<'comparison', { world: TableWorld; view: TableView; plan: Deal }> = {
  figures: [
    { id: 'nashShare', label: 'Share of the best Nash product', better: 'higher' },
    { id: 'passesPercent', label: 'Deals that pass (%)', better: 'higher' },
    { id: 'paretoDistance', label: 'Distance to the Pareto frontier', better: 'lower' },
    { id: 'totalScore', label: 'Total score', better: 'higher' },
  ],
  baselines: [
    fixedRule('The first option of every issue, whatever the scores.', firstOptions),
    ceiling("Knows every party's scores, and takes the deal with the best Nash product.", fairest),
  ],
  singleAgent: (scenario) => (scenario as TableScenario).parties[0]?.id ?? '',
  measure(world) {
    const { passes, picks } = weighDeal(world, world.deal ?? NO_DEAL);
    return { passesPercent: 100 * Number(passes), paretoDistance: passes ? paretoDistance(world, picks) : null };
  },
  unseeded: true,
  generate: generateTable,
  families: { private: (seed) => allPrivate(generateTable(seed)) },
};
