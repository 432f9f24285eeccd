import { z } from 'zod';
import { Refusal } from '../protocol/refusal.ts';

const PROBLEMS_SHOWN = 5;
const CHOICES_SHOWN = 12;
const NAME_LENGTH = 60;

export interface FieldProblem {
  /** Its path in the request, such as `wind.kph`. Empty for the request as a whole. */
  field: string;
  /** A sentence that names the field. */
  message: string;
}

/** A request whose fields are at fault, so that a form can put each sentence beside its field. */
export class FieldRefusal extends Refusal {
  readonly problems: FieldProblem[];

  constructor(problems: FieldProblem[]) {
    super('invalid', problems.map(({ message }) => message).join(' '));
    this.problems = problems;
  }
}

/** The value as the schema reads it. Otherwise it throws a `FieldRefusal`. */
export function parseRequest<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  // A message that the schema words itself outranks this one, and is kept.
  const parsed = schema.safeParse(value, { reportInput: true, error: () => ({ message: UNWORDED }) });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, PROBLEMS_SHOWN).map((issue) => {
    const field = z.core.toDotPath(issue.path).slice(0, NAME_LENGTH);
    const subject = field === '' ? 'The request' : /^[a-z]+$/.test(field) ? `The ${field}` : `The field "${field}"`;
    const fault = issue.message === UNWORDED ? faultOf(issue) : `is not valid: ${issue.message.replace(/\.$/, '')}`;
    return { field, message: `${subject} ${fault}.` };
  });
  throw new FieldRefusal(problems);
}

const UNWORDED = 'unworded';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object with fields',
  record: 'an object with fields',
};

const FORMATS: Record<string, string> = {
  url: 'a web address, such as https://example.org',
  datetime: 'a date and time, such as 2030-01-31T12:00:00Z',
  guid: 'a UUID',
};

function some(names: unknown[]): string {
  const quoted = names.slice(0, CHOICES_SHOWN).map((name) => `"${String(name).slice(0, NAME_LENGTH)}"`);
  const more = names.length > CHOICES_SHOWN ? [`${names.length - CHOICES_SHOWN} more`] : [];
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format([...quoted, ...more]);
}

function faultOf(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code !== 'custom') return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case 'invalid_value':
      return `must be ${some(issue.values)}`;
    case 'invalid_format':
      return `must be ${FORMATS[issue.format] ?? 'in the form that the API describes'}`;
    case 'unrecognized_keys':
      return `has no field ${some(issue.keys)}`;
    case 'too_small':
      if (issue.origin === 'string')
        return issue.minimum === 1 ? 'cannot be blank' : `needs at least ${issue.minimum} characters`;
      if (issue.origin === 'array')
        return issue.minimum === 1 ? 'cannot be empty' : `needs at least ${issue.minimum} items`;
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    case 'too_big':
      if (issue.origin === 'string') return `can have up to ${issue.maximum} characters`;
      if (issue.origin === 'array') return `can have up to ${issue.maximum} items`;
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`;
    case 'invalid_union':
      return 'options' in issue && issue.options
        ? `must be ${some(issue.options)}`
        : 'is not of any form that it may take';
    default:
      return 'is not valid';
  }
}
