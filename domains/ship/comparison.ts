import type { Offer } from '../../protocol/domain.ts';
import { ceiling, countOverFloors, fixedRule } from '../kit/baselines.ts';
import { cheapest, compromise, costByLoss } from '../kit/costs.ts';
import { forecastPlan } from './forecast.ts';
import { generateScenario } from './generate.ts';
import { type Plan, VOTERS } from './schema.ts';
import { Explorer, searchPlans } from './search.ts';
import { standingOrders } from './standing-orders.ts';
import type { ShipView, ShipWorld } from './state.ts';
import { LOSS_WEIGHTS, outcomeOf } from './world.ts';

const STARTS = 6;
const TRIES = 800;

const byLoss = costByLoss(LOSS_WEIGHTS);

/** Climbs from several starts, whatever floors it misses. All that the agents' own search would offer is a candidate. */
function leastLoss(view: ShipView): Plan {
  const own = Array.from({ length: STARTS }, (_none, start) => {
    const explorer = new Explorer(view, start + 1);
    if (start % 2 === 0) explorer.climb(compromise, TRIES / 2);
    explorer.climb(byLoss, TRIES);
    return explorer.choose([byLoss]).map(({ plan }) => plan);
  });
  const agents = VOTERS.flatMap((agent) => searchPlans(view, { agent, concession: 1, findRoutes: () => [] }));
  return cheapest([...own.flat(), ...agents, standingOrders(view)], (plan) => byLoss(forecastPlan(view, plan)));
}

export const comparison: Offer<'comparison', { world: ShipWorld; view: ShipView; plan: Plan }> = {
  figures: [
    { id: 'loss', label: 'Loss', better: 'lower' },
    { id: 'unmustered', label: 'People not mustered', better: 'lower' },
    { id: 'exposure', label: 'Exposure (person-min)', better: 'lower' },
    { id: 'peakWater', label: 'Most water aboard (t)', better: 'lower' },
    { id: 'flooded', label: 'Compartments flooded', better: 'lower' },
    { id: 'fireDamage', label: 'Fire (compartment-min)', better: 'lower' },
    { id: 'smoke', label: 'Smoke (compartment-min)', better: 'lower' },
    { id: 'teamRisk', label: 'Team risk (min)', better: 'lower' },
    { id: 'blackout', label: 'Blackout (circuit-min)', better: 'lower' },
  ],
  baselines: [
    fixedRule("An officer's standing orders, applied afresh to each report and alarm.", standingOrders),
    ceiling('Knows every observation, watches the cameras, and searches at length for the least loss.', leastLoss),
  ],
  generate: (seed) => generateScenario(seed),
  singleAgent: 'commander',
  floorsMissed: (world) => countOverFloors(outcomeOf(world), world.site.targets),
};
