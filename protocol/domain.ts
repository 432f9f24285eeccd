import type { z } from 'zod';
import type { Electorate } from './agreement.ts';
import type { Forecast } from './forecast.ts';
import type { Recallable } from './recall.ts';
import type { Evidence, Scenario } from './scenario.ts';

export interface Role {
  id: string;
  name: string;
  /** Public: every agent may read it. */
  objective: string;
}

export interface Observation<Fact = unknown> {
  /** Names one fact for good. When the fact changes it gets a new id, and so its earlier disclosure lapses. */
  id: string;
  owner: string;
  text: string;
  fact: Fact;
  /** Nobody has confirmed it, so an agent that uses it must say so. */
  unverified?: true;
  /** It is never disclosed: a message that cites it is dropped. */
  private?: true;
}

export interface Agenda extends Electorate {
  /** Agents that take turns but have no vote. */
  advisers?: string[] | undefined;
  maxExchanges: number;
}

export type EvidenceResult<World> =
  | { result: 'bumped'; world: World }
  /** A changed `world` is kept, but agents and the gate see it only from the next round on. */
  | { result: 'noted'; reason: string; world?: World }
  | { result: 'rejected'; reason: string };

export interface Route {
  /** The names of the roads, doors or other links, in order. */
  via: string[];
  seconds: number;
}

export interface SearchRequest<Plan = unknown> {
  agent: string;
  /** How far the others' demands have fallen, from their aspirations (0) to their floors (1). */
  concession: number;
  /** The exchange of the round. A search that draws at random can look somewhere new in each. */
  exchange?: number;
  /** The plans that have been proposed in this round, in an order that does not depend on who proposed them. */
  tabled?: Plan[];
  /** The `find_routes` tool, on the same view. */
  findRoutes(from: string, to: string): Route[];
}

export interface Proof {
  method: 'enumeration' | 'bound';
  statement: string;
  /** The numbers that the statement rests on. `muster verify` computes them again. */
  figures: Record<string, number>;
  /** It holds for the view as it is, and so proves nothing while an observation is undisclosed. */
  onThisView?: true;
}

/** A choice that only a person may make, while rounds go on around it. */
export interface Question<E extends Evidence = Evidence> {
  subject: string;
  reason: string;
  options: { id: string; label: string; evidence: E }[];
}

export interface DomainTypes {
  scenario: Scenario;
  /** Everything that is true, hidden or not. */
  world: unknown;
  /** What somebody knows of the world. */
  view: unknown;
  plan: unknown;
  evidence: Evidence;
  fact: unknown;
}

/**
 * A kind of world. Every method is pure and gives the same result on every machine: no clock, no I/O, no randomness but
 * what the seed gives, and no change to its arguments. Worlds, views and plans are plain JSON.
 */
export interface Simulator<T extends DomainTypes = DomainTypes> {
  id: string;
  /** Change it whenever a method would give other figures for a stored record. */
  version: string;
  scenarioSchema: z.ZodType<T['scenario']>;
  evidenceSchema: z.ZodType<T['evidence']>;
  /** Models fill this in, so use objects and arrays and no maps. */
  planSchema: z.ZodType<T['plan']>;
  /** Top-level fields for which a scenario file may name a JSON file, whose content the loader puts there. */
  attachments?: readonly string[];

  roster(scenario: T['scenario']): Role[];
  open(scenario: T['scenario'], seed: number): T['world'];
  applyEvidence(world: T['world'], evidence: T['evidence']): EvidenceResult<T['world']>;
  commit(world: T['world'], plan: T['plan']): T['world'];
  /** Runs the realised world on to a later simulated time. */
  advance(world: T['world'], toSeconds: number, disclosed: Observation<T['fact']>[]): T['world'];
  /** The simulated time at which the incident's outcome is read. */
  endSeconds(world: T['world']): number;
  outcome(world: T['world']): Record<string, unknown>;

  /** The world without its hidden truth and without any observation. */
  publicView(world: T['world']): T['view'];
  observations(world: T['world']): Observation<T['fact']>[];
  /** Always called on the public view, with observations in the order that `observations` gave them. */
  withObservations(view: T['view'], observations: Observation<T['fact']>[]): T['view'];
  /** Who decides the next round, or null when there is nothing to decide. */
  agenda(view: T['view']): Agenda | null;

  /** Gives plans that mean the same the same form. It may use only the public part of the view. */
  normalise(view: T['view'], plan: T['plan']): T['plan'];
  /** Takes any plan that fits the schema, and names what makes one infeasible. */
  forecast(view: T['view'], plan: T['plan']): Forecast;
  /** The plan that orders nothing new. It is feasible on every view. */
  hold(view: T['view']): T['plan'];
  /** A short list of feasible plans, best first by one agent's objective, including any compromise it can find. */
  search(view: T['view'], request: SearchRequest<T['plan']>): T['plan'][];
  findRoutes?(view: T['view'], from: string, to: string): Route[];
  /** A proof that no plan passes the gate whatever is still undisclosed, or null if this view gives none. */
  proveNoPlan?(view: T['view']): Proof | null;
  /** Plans to offer a person beside those that the agents proposed. */
  nearestMisses?(view: T['view']): T['plan'][];
  /** The search is Muster's own. It can change with a release while the domain's version stays, so `verify` does not repeat it. */
  searchIsGeneral?: true;

  /** Evidence that the world itself has ready now. Applying a piece must take it off this list. */
  news?(world: T['world'], disclosed: Observation<T['fact']>[]): T['evidence'][];
  /** The next simulated time at which there may be news, or null if there will be none. */
  nextNewsSeconds?(world: T['world']): number | null;
  questions?(world: T['world']): Question<T['evidence']>[];

  describePlan(view: T['view'], plan: T['plan']): string;
  /** For people only: it may give away what the evidence keeps from the agents. */
  describeEvidence(evidence: T['evidence']): string;
}

/**
 * What a domain may offer beside its simulator. The protocol asks for none of it. Whatever needs a capability declares
 * it into this, in its own folder.
 */
export interface Capabilities<T extends DomainTypes> {
  recallable?: Recallable;
  /** More kinds of evidence that hold no agent's secret, beside those that are recallable. Any other is withheld from viewers. */
  openEvidence?: readonly string[];
  /** Kinds of evidence that the agents take for another kind, as a hoax is taken for a call. Viewers are told the same. */
  disguises?: Readonly<Record<string, string>>;
  /** The reports that are still in doubt on this view, which an agent may mention only as such. */
  unverified?(view: T['view']): string[];
  /** For people only: what a console needs to draw the realised world beside a plan's forecast on the shared view. */
  picture?(world: T['world'], shared: T['view'], plan: T['plan'] | null): unknown;
}

export interface Domain<T extends DomainTypes = DomainTypes> extends Simulator<T>, Capabilities<T> {}

/** The type of one capability, for a domain that offers it. */
export type Offer<Name extends keyof Capabilities<DomainTypes>, T extends Partial<DomainTypes>> = NonNullable<
  Capabilities<{ [Key in keyof DomainTypes]: Key extends keyof T ? T[Key] & DomainTypes[Key] : DomainTypes[Key] }>[Name]
>;
