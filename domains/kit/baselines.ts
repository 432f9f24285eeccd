import type { Offer } from '../../protocol/domain.ts';

export const FIXED_RULE = 'fixed-rule';
export const CEILING = 'ceiling';

type Planner<View, Plan> = Omit<Offer<'comparison', { view: View; plan: Plan }>['baselines'][number], 'prepare'>;

/** Standing orders, which hear no observation. */
export function fixedRule<View, Plan>(description: string, plan: (view: View) => Plan): Planner<View, Plan> {
  return { id: FIXED_RULE, label: 'Fixed rule', description, hears: () => false, plan };
}

/** A planner that hears every observation. Like the agents, it knows neither the evidence to come nor its luck. */
export function ceiling<View, Plan>(description: string, plan: (view: View) => Plan): Planner<View, Plan> {
  return { id: CEILING, label: 'Ceiling', description, hears: () => true, plan };
}

/** For targets that are better lower. One that the outcome does not have is not counted. */
export function countOverFloors(outcome: Record<string, number>, targets: Record<string, { floor: number }>): number {
  return Object.entries(targets).filter(([id, { floor }]) => (outcome[id] ?? 0) > floor).length;
}
