import type { Forecast, Target } from '../../protocol/forecast.ts';
import { type Conditions, conditionsOf } from './conditions.ts';
import { misorders, ordersOf } from './orders.ts';
import type { Figures } from './scenario.ts';
import type { AGENTS, Plan } from './schema.ts';
import { Simulation } from './simulation.ts';
import type { ShipView } from './state.ts';

const VIOLATIONS_NAMED = 12;

const TARGETS: { id: keyof Figures; agent: (typeof AGENTS)[number]; label: string }[] = [
  { id: 'peakWater', agent: 'flood-analyst', label: 'the most water aboard in tonnes' },
  { id: 'ingress', agent: 'flood-analyst', label: 'the water let in by leaks in tonnes' },
  { id: 'flooded', agent: 'flood-analyst', label: 'the number of compartments flooded' },
  { id: 'fireDamage', agent: 'fire-analyst', label: 'fire damage in compartment-minutes' },
  { id: 'smoke', agent: 'fire-analyst', label: 'thick smoke in compartment-minutes' },
  { id: 'teamRisk', agent: 'response-planner', label: 'team risk in minutes in danger' },
  { id: 'exposure', agent: 'commander', label: 'exposure in person-minutes' },
  { id: 'unmustered', agent: 'commander', label: 'the number of people not mustered' },
  { id: 'blackout', agent: 'commander', label: 'the time without power in circuit-minutes' },
  { id: 'unchecked', agent: 'verification', label: 'the number of doubtful reports left unchecked' },
];

export function forecastOn(conditions: Conditions, plan: Plan): Forecast {
  const { view } = conditions;
  const orders = ordersOf(view, plan);
  const wrong = plan.carryOn ? [] : misorders(view, orders);
  if (wrong.length > 0) return { violations: wrong.slice(0, VIOLATIONS_NAMED), metrics: {}, targets: [] };

  const simulation = new Simulation(conditions, orders).runOut();
  const metrics = simulation.figures();
  // To carry on is always allowed: a task that cannot be done is then simply not done.
  const snags = plan.carryOn ? [] : simulation.efforts.flatMap(({ snag }) => snag ?? []);
  const targets = TARGETS.map(({ id, agent, label }): Target => {
    const { aspiration, floor } = view.site.targets[id];
    // An adviser has no vote, and so its target must not bind the gate either.
    return { id, label, agent, better: 'lower', value: metrics[id], aspiration, floor, hard: agent !== 'verification' };
  });
  return { violations: snags.slice(0, VIOLATIONS_NAMED), metrics, targets };
}

export function forecastPlan(view: ShipView, plan: Plan): Forecast {
  return forecastOn(conditionsOf(view), plan);
}
