import { z } from 'zod';
import { type SearchHints, searchFor } from '../domains/kit/search/for-domain.ts';
import type { Choice } from '../domains/kit/search/space.ts';
import type { Domain } from '../protocol/domain.ts';
import { problemWithDomain } from '../protocol/domain-shape.ts';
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
  | 'hold';
type Allowed = Exclude<
  keyof Domain,
  Needed | 'id' | 'version' | 'scenarioSchema' | 'evidenceSchema' | 'planSchema' | 'searchIsGeneral'
>;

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
  /** Without `search`: what the general search may vary, where the plan's schema does not say. */
  choices?(view: View): Choice[];
  /** Makes a plan from a value for each choice, by its id. Without it, those values are the plan. */
  planOf?(view: View, values: Record<string, string | number | boolean>): NoInfer<Plan>;
  /** The most forecasts for one general search. Without it, up to 10,000 plans are all tried, and of more, 2,000. */
  searchBudget?: number;
} & Methods<DomainOf<Fields, E, NoInfer<Plan>, World, View, Fact>, Needed> &
  Partial<Methods<DomainOf<Fields, E, NoInfer<Plan>, World, View, Fact>, Allowed>>;

/** Makes a domain for the `domains` of a config file. Without `advance` and `endSeconds`, its world has no time. */
export function defineDomain<Fields extends z.ZodRawShape, E extends Evidence, Plan, World, View, Fact>(
  definition: DomainDefinition<Fields, E, Plan, World, View, Fact>,
): Domain {
  const { scenario = {}, evidence, plan, choices, planOf, searchBudget, ...methods } = definition;
  const common = scenarioFields(definition.id, evidence);
  const taken = Object.keys(scenario).find((field) => field in common);
  if (taken) throw new Error(`Every scenario has a field "${taken}" already. Give yours another name.`);
  const domain = {
    scenarioSchema: z.strictObject({ ...common, ...scenario }) as unknown as z.ZodType<Scenario>,
    evidenceSchema: evidence,
    planSchema: plan,
    normalise: (_view, written) => written,
    advance: (world) => world,
    endSeconds: () => 0,
    describePlan: (_view, written) => inWords(written) || 'nothing new',
    describeEvidence: ({ id: _id, kind, ...details }) => `${kind} ${inWords(details, true)}`,
    ...methods,
  } as Domain;
  const problem = problemWithDomain({ ...domain, search: domain.search ?? (() => []) });
  if (problem) throw new Error(`${problem[0]?.toUpperCase()}${problem.slice(1)}.`);
  if (methods.search) return domain;
  return { ...searchFor(domain, { choices, planOf, searchBudget } as SearchHints), ...domain };
}

/** Any JSON on one line, for people. */
function inWords(value: unknown, isInner = false): string {
  if (typeof value !== 'object' || value === null) return String(value).replace(/\s+/g, ' ');
  const parts = Array.isArray(value)
    ? value.map((item) => inWords(item, true))
    : Object.entries(value).map(([name, inner]) => `${name}: ${inWords(inner, true)}`);
  return isInner ? `(${parts.join(', ')})` : parts.join(', ');
}
