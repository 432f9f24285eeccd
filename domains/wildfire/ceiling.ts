import type { Route } from '../../protocol/domain.ts';
import { cheapest, compromise, costByLoss } from '../kit/costs.ts';
import { Explorer } from './explorer.ts';
import { forecastPlan } from './forecast.ts';
import { HOLD } from './orders.ts';
import { AGENTS, type Plan } from './schema.ts';
import { routesOn, searchPlans } from './search.ts';
import { standingOrders } from './standing-orders.ts';
import type { WildfireView } from './state.ts';
import { LOSS_WEIGHTS } from './world.ts';

const TRIES = 3_000;
const FIRES = 400;
/** In units of loss, for each climb in turn. */
const LEEWAYS = [300, 60];

const byLoss = costByLoss(LOSS_WEIGHTS);

/**
 * The plan with the least forecast loss that a long search finds, whatever floors it misses. All that the agents' own
 * search would offer on this view is among its candidates.
 */
export function leastLoss(view: WildfireView): Plan {
  const findRoutes = (from: string, to: string): Route[] => routesOn(view, from, to);
  const own = [byLoss, compromise].flatMap((guide) => {
    const explorer = new Explorer(view, findRoutes, { guide, fires: FIRES });
    if (guide !== byLoss) explorer.climb(guide, TRIES / 3);
    for (const leeway of LEEWAYS) explorer.climb(byLoss, TRIES, leeway);
    return explorer.choose([byLoss]).map(({ plan }) => plan);
  });
  const agents = AGENTS.flatMap((agent) => searchPlans(view, { agent, concession: 1, findRoutes }));
  return cheapest([...own, ...agents, standingOrders(view), HOLD], (plan) => byLoss(forecastPlan(view, plan)));
}
