import { dealOf, weigh } from './deals.ts';
import { fairestDeals } from './fairness.ts';
import { undominated } from './pareto.ts';
import type { Deal, TableScenario } from './schema.ts';
import { Stakes } from './stakes.ts';
import { openTable } from './world.ts';

export interface TableAnalysis {
  deals: number;
  passing: number;
  unanimous: number;
  /** Deals that no other beats for one party without being worse for another. */
  pareto: number;
  /** There were too many of those to count, so `pareto` is scaled up from a sample. */
  paretoEstimated: boolean;
  /** The Nash bargaining solution, with each party's score. Null if no deal passes. */
  fairest: (Deal & { scores: Record<string, number | undefined> }) | null;
}

/** Counts with every party's scores known, before any evidence. */
export function analyzeTable(scenario: TableScenario): TableAnalysis {
  const world = openTable(scenario);
  const stakes = new Stakes(world);
  const counts = { deals: stakes.space.size, passing: 0, unanimous: 0 };
  stakes.scan((surpluses) => {
    const support = stakes.support(surpluses);
    if (support >= 0) counts.passing++;
    if (support === surpluses.length) counts.unanimous++;
  });
  const { rows, stride } = undominated(
    stakes.space,
    stakes.all.map(({ surplus }) => surplus),
  );
  const [fairest = null] = fairestDeals(stakes).map((picks) => {
    const { totals } = weigh(world, picks);
    return { ...dealOf(world, picks), scores: Object.fromEntries(world.parties.map((id, at) => [id, totals[at]])) };
  });
  return { ...counts, pareto: (stride * rows.length) / stakes.all.length, paretoEstimated: stride > 1, fairest };
}
