import type { DomainTypes, Observation } from './domain.ts';
import type { Scenario } from './scenario.ts';

type Types = Pick<DomainTypes, 'world' | 'view' | 'plan'>;

export const FIXED_RULE = 'fixed-rule';
export const CEILING = 'ceiling';

/** A number in a domain's outcome that is worth comparing. */
export interface Figure {
  id: string;
  label: string;
  /** Null for one that only gives context. */
  better: 'lower' | 'higher' | null;
}

/** One planner that decides alone, whenever the agents would have held a round. No floor binds it. */
export interface Baseline<T extends Types = Types> {
  id: string;
  label: string;
  description: string;
  /** Changes the opening world, where the baseline lacks something that the domain does for the agents. */
  prepare?(world: T['world']): T['world'];
  /** Whether this observation is in the planner's view. */
  hears(observation: Observation): boolean;
  plan(view: T['view']): T['plan'];
}

/** What `muster compare` needs of a domain. */
export interface Comparison<T extends Types = Types> {
  /** The first is the domain's loss figure. */
  figures: Figure[];
  /** With one `fixed-rule` and one `ceiling`, a comparison says how much of the distance between them Muster closes. */
  baselines: Baseline<T>[];
  /** The agent that is also run alone, on its own view and through the same gate. */
  singleAgent?: string;
  /** How many floors the realised run missed. */
  floorsMissed?(world: T['world']): number;
  /** A scenario for each seed, which users ask for as `DOMAIN/generated`. */
  generate?(seed: number): Scenario;
}

type Planner<View, Plan> = Omit<Baseline<{ world: unknown; view: View; plan: Plan }>, 'prepare'>;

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
