import { z } from 'zod';
import type { Domain } from '../protocol/domain.ts';
import { type Evidence, type Scenario, scenarioFields } from '../protocol/scenario.ts';

type Needed =
  | 'roster'
  | 'open'
  | 'applyEvidence'
  | 'commit'
  | 'outcome'
  | 'publicView'
  | 'observations'
  | 'withObservations'
  | 'agenda'
  | 'forecast'
  | 'hold'
  | 'search';
type Allowed = Exclude<keyof Domain, Needed | 'id' | 'version' | 'scenarioSchema' | 'evidenceSchema' | 'planSchema'>;

type DomainOf<Fields extends z.ZodRawShape, E extends Evidence, Plan, World, View, Fact> = Domain<{
  scenario: Scenario<E> & z.infer<z.ZodObject<Fields>>;
  evidence: E;
  plan: Plan;
  world: World;
  view: View;
  fact: Fact;
}>;

/**
 * The same methods, spelt out. As members of `Domain` they would make TypeScript settle every type at the first callback,
 * before `open` and `publicView` have shown what a world and a view are.
 */
type Methods<D, Names extends keyof D> = {
  [Name in Names]: NonNullable<D[Name]> extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : D[Name];
};

export type DomainDefinition<Fields extends z.ZodRawShape, E extends Evidence, Plan, World, View, Fact> = {
  id: string;
  /** Change it whenever a method would give other figures for a stored record. */
  version: string;
  /** The fields of a scenario, beside those that every scenario has. */
  scenario: Fields;
  evidence: z.ZodType<E>;
  plan: z.ZodType<Plan>;
} & Methods<DomainOf<Fields, E, Plan, World, View, Fact>, Needed> &
  Partial<Methods<DomainOf<Fields, E, Plan, World, View, Fact>, Allowed>>;

/** Makes a domain for the `domains` of a config file. Without `advance` and `endSeconds`, its world has no time. */
export function defineDomain<Fields extends z.ZodRawShape, E extends Evidence, Plan, World, View, Fact>(
  definition: DomainDefinition<Fields, E, Plan, World, View, Fact>,
): Domain {
  const { scenario, evidence, plan, ...methods } = definition;
  const common = scenarioFields(definition.id, evidence);
  const taken = Object.keys(scenario).find((field) => field in common);
  if (taken) throw new Error(`Every scenario has a field "${taken}" already. Give yours another name.`);
  return {
    scenarioSchema: z.strictObject({ ...common, ...scenario }) as unknown as z.ZodType<Scenario>,
    evidenceSchema: evidence,
    planSchema: plan,
    normalise: (_view, written) => written,
    advance: (world) => world,
    endSeconds: () => 0,
    describePlan: (_view, written) => JSON.stringify(written),
    describeEvidence: ({ id: _id, kind, ...details }) => `${kind} ${JSON.stringify(details)}`,
    ...methods,
  } as Domain;
}
