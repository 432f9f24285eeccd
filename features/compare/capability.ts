import type { DomainTypes, Observation } from '../../protocol/domain.ts';
import type { Scenario } from '../../protocol/scenario.ts';

type Types = Pick<DomainTypes, 'world' | 'view' | 'plan'>;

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
  /** The agent that is also run alone, through the same gate: once on its own view, and once told every observation. */
  singleAgent?: string | ((scenario: Scenario) => string);
  /** Figures beside those of the outcome, which are too costly to work out for every incident. */
  measure?(world: T['world']): Record<string, number | null>;
  /** Nothing in its worlds is drawn from the seed, so one run of a scenario is enough. */
  unseeded?: true;
  /** How many floors the realised run missed. */
  floorsMissed?(world: T['world']): number;
  /** A scenario for each seed, which users ask for as `DOMAIN/generated`. */
  generate?(seed: number): Scenario;
  /** More of the same, by name. Users ask for one as `DOMAIN/NAME`. */
  families?: Record<string, (seed: number) => Scenario>;
  /** Sets a running incident beside one baseline, which lives through the same evidence. */
  scoreboard?: { baseline: string; score(world: T['world']): object };
}

declare module '../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> {
    comparison?: Comparison<Pick<T, keyof Types>>;
  }
}
