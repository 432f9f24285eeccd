import type { Simulator } from './domain.ts';
import { idSchema } from './scenario.ts';

const SCHEMAS = { scenarioSchema: 'scenario', evidenceSchema: 'evidence', planSchema: 'plan' } as const;

const METHODS = [
  'roster',
  'open',
  'applyEvidence',
  'commit',
  'advance',
  'endSeconds',
  'outcome',
  'publicView',
  'observations',
  'withObservations',
  'agenda',
  'normalise',
  'forecast',
  'hold',
  'search',
  'describePlan',
  'describeEvidence',
] satisfies (keyof Simulator)[];

const OPTIONAL_METHODS = [
  'findRoutes',
  'proveNoPlan',
  'nearestMisses',
  'news',
  'nextNewsSeconds',
  'questions',
] satisfies (keyof Simulator)[];

/** What a value lacks to be a domain, or null. It calls no method. */
export function problemWithDomain(value: unknown): string | null {
  const domain: Record<string, unknown> = Object(value);
  if (domain.scenarioSchema === undefined) return 'give what defineDomain returns';
  if (!idSchema.safeParse(domain.id).success) return 'a domain needs an "id" of letters, digits, ".", "_" and "-"';
  const subject = `the domain "${domain.id}"`;
  if (typeof domain.version !== 'string') return `${subject} needs a "version" in quotes, such as '1'`;
  const [, unfit] =
    Object.entries(SCHEMAS).find(([name]) => typeof Object(domain[name]).safeParse !== 'function') ?? [];
  if (unfit) return `${subject} needs a zod schema as its "${unfit}"`;

  const given = [...METHODS, ...OPTIONAL_METHODS.filter((name) => domain[name] !== undefined)];
  const absent = given.filter((name) => typeof domain[name] !== 'function').map((name) => `"${name}"`);
  if (absent.length > 0) return `${subject} lacks the ${absent.length > 1 ? 'methods' : 'method'} ${absent.join(', ')}`;
  const waiting = given.find((name) => Object(domain[name])[Symbol.toStringTag] === 'AsyncFunction');
  return waiting ? `the method "${waiting}" of ${subject} is async, and must return its result at once` : null;
}
