import { z } from 'zod';
import type { Domain } from './domain.ts';
import { type Forecast, forecastSchema } from './forecast.ts';
import { describeIssues } from './message.ts';
import { ruleSchema } from './record/entry.ts';

/** A method of a domain returned what it must not. It is pure, so another try would return the same. */
export class InvalidResult extends Error {
  override name = 'InvalidResult';
}

/** The result has the right shape, and a number in it is NaN or infinite. */
export class InvalidFigure extends InvalidResult {}

export function invalidResult(
  { id }: Pick<Domain, 'id'>,
  method: string,
  problem: string,
  Kind = InvalidResult,
): InvalidResult {
  return new Kind(`The ${method} of the domain "${id}" is not valid: ${problem}.`);
}

/** Worlds, views and plans are the domain's own business. These are the results that the protocol computes with. */
const RESULTS = {
  roster: z.array(z.object({ id: z.string().min(1), name: z.string(), objective: z.string() })),
  forecast: forecastSchema,
  agenda: z
    .object({
      voters: z.array(z.object({ id: z.string(), weight: z.number() })),
      rule: ruleSchema,
      advisers: z.array(z.string()).optional(),
      maxExchanges: z.int(),
    })
    .nullable(),
  applyEvidence: z.discriminatedUnion('result', [
    z.object({ result: z.literal('bumped') }),
    z.object({ result: z.enum(['noted', 'rejected']), reason: z.string() }),
  ]),
  search: z.array(z.unknown()),
  endSeconds: z.number(),
  nextNewsSeconds: z.number().nullable(),
  outcome: z.record(z.string(), z.unknown()),
  describePlan: z.string(),
  describeEvidence: z.string(),
} satisfies Partial<Record<keyof Domain, z.ZodType>>;

/** The same domain, except that a method throws `InvalidResult` in place of returning one. */
export function checked(domain: Domain): Domain {
  const methods = Object.entries(RESULTS).flatMap(([name, schema]) => {
    const method = domain[name as keyof typeof RESULTS] as ((...args: unknown[]) => unknown) | undefined;
    if (!method) return [];
    const call = (...args: unknown[]): unknown => {
      const result = method.apply(domain, args);
      const { error } = schema.safeParse(result);
      const figure = name === 'outcome' ? nonFiniteIn(result, 'the figure') : error && nonFiniteInForecast(result);
      if (figure) throw invalidResult(domain, name, figure, InvalidFigure);
      if (error) throw invalidResult(domain, name, describeIssues(error));
      return result;
    };
    return [[name, call]];
  });
  return { ...domain, ...Object.fromEntries(methods) };
}

function nonFiniteInForecast(result: unknown): string | null {
  const { metrics, targets } = (result ?? {}) as Partial<Forecast>;
  const byId = Array.isArray(targets) ? Object.fromEntries(targets.map((target) => [target?.id, target])) : {};
  return nonFiniteIn(metrics, 'the metric') ?? nonFiniteIn(byId, 'the target');
}

/** NaN and Infinity have no JSON form, so they can be neither hashed nor stored. */
function nonFiniteIn(value: unknown, what: string, path: string[] = []): string | null {
  if (typeof value === 'number') return Number.isFinite(value) ? null : `${what} "${path.join('.')}" is ${value}`;
  if (typeof value !== 'object' || value === null) return null;
  const found = Object.entries(value).map(([name, inner]) => nonFiniteIn(inner, what, [...path, name]));
  return found.find((problem) => problem !== null) ?? null;
}
