import type { Route, SearchRequest } from '../../protocol/domain.ts';
import { compromise, costAlone, costFor } from '../kit/costs.ts';
import { conditionsOf } from './conditions.ts';
import { Explorer } from './explorer.ts';
import { placesOf } from './land.ts';
import { routesBetween } from './roads.ts';
import { AGENTS, type Plan } from './schema.ts';
import type { WildfireView } from './state.ts';

/** The work of a search is counted, never timed, so that every machine finds the same plans. */
const TRIES = { compromise: 800, own: 200 } as const;

/** Six plans at most: the agent's first choice, its offer at this concession, compromises, and what others may want. */
export function searchPlans(view: WildfireView, { agent, concession, findRoutes }: SearchRequest): Plan[] {
  const explorer = new Explorer(view, findRoutes);
  const [selfish, yielding] = [costFor(agent, 1), costFor(agent, concession)];
  explorer.climb(compromise, TRIES.compromise);
  explorer.climb(selfish, TRIES.own);
  if (concession < 1) explorer.climb(yielding, TRIES.own / 2);
  const others = AGENTS.filter((id) => id !== agent).map((id) => costFor(id, 1));
  const plans = explorer
    .choose([compromise, selfish, yielding, ...others, compromise])
    .sort((a, b) => selfish(a.forecast) - selfish(b.forecast))
    .map(({ plan }) => plan);
  return [...new Map(plans.map((plan) => [JSON.stringify(plan), plan])).values()];
}

export function routesOn(view: WildfireView, from: string, to: string): Route[] {
  if (!placesOf(view.site).some(({ id }) => id === from)) return [];
  return routesBetween([...conditionsOf(view).openRoads], from, to);
}

/** The best compromise, and what each agent would do alone. */
export function nearestPlans(view: WildfireView): Plan[] {
  const explorer = new Explorer(view, (from, to) => routesOn(view, from, to));
  const alone = AGENTS.map(costAlone);
  explorer.climb(compromise, TRIES.compromise);
  for (const cost of alone) explorer.climb(cost, TRIES.own);
  return explorer.choose([compromise, ...alone]).map(({ plan }) => plan);
}
