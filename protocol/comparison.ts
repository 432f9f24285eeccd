import type { DomainTypes, Observation } from './domain.ts';

type Types = Pick<DomainTypes, 'world' | 'view' | 'plan'>;

/** A number in a domain's outcome that is worth comparing. */
export interface Figure {
  id: string;
  label: string;
  /** Null for one that only gives context. */
  better: 'lower' | 'higher' | null;
}

/** One planner that decides alone, whenever the agents would have held a round. */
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
  baselines: Baseline<T>[];
}
