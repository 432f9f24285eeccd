import { z } from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import type { Source } from './document.ts';
import { fieldsOf, isRecord, type Shape, shapeAt, wordsOf } from './shape.ts';
import { suggest } from './spelling.ts';

const PROBLEMS_SHOWN = 8;
const SHOWN_LENGTH = 40;

interface Problem {
  path: PropertyKey[];
  text: string;
}

/** One line a problem: file, line, field, and what to do. */
export function refuseProblems(source: Source, problems: Problem[]): Refusal {
  const lines = problems
    .slice(0, PROBLEMS_SHOWN)
    .map(({ path, text }) => `${source.locate(path)}: ${path.length > 0 ? `${z.core.toDotPath(path)}: ` : ''}${text}`);
  if (problems.length > PROBLEMS_SHOWN) lines.push('There are more problems after these.');
  return new Refusal('invalid', lines.join('\n'));
}

/** The issues must come from a parse with `reportInput`. */
export function problemsOf(issues: z.core.$ZodIssue[], root: Shape): Problem[] {
  const misspelt = issues.filter((issue) => issue.code === 'unrecognized_keys');
  // A misspelt field also shows up as a missing one, so it is named first.
  const ordered = [...misspelt, ...issues.filter((issue) => issue.code !== 'unrecognized_keys')];
  return ordered.slice(0, PROBLEMS_SHOWN + 1).flatMap((issue) => {
    const shape = issue.path.reduce(shapeAt, root);
    if (issue.code !== 'unrecognized_keys') return [{ path: issue.path, text: explain(issue, shape) }];
    return issue.keys
      .slice(0, PROBLEMS_SHOWN + 1)
      .map((key) => ({ path: [...issue.path, key], text: `is not a field here. ${suggest(key, fieldsOf(shape))}` }));
  });
}

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number, with a point for decimals',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  tuple: 'a list, such as [a, b]',
  object: 'fields, such as { name: value }',
  record: 'fields, such as { name: value }',
};

function explain(issue: z.core.$ZodIssue, shape: Shape): string {
  switch (issue.code) {
    case 'invalid_type': {
      const wanted = KINDS[issue.expected] ?? issue.expected;
      return issue.input === undefined
        ? `is missing. Add it, as ${wanted}.`
        : `is ${shown(issue.input)}. Write ${wanted}.`;
    }
    case 'invalid_value':
      return unknownWord(issue.input, issue.values.map(String));
    case 'invalid_union': {
      if (!issue.discriminator || !isRecord(issue.input)) break;
      return unknownWord(issue.input[issue.discriminator], wordsOf(shape));
    }
    case 'too_big':
      return `is over the limit. ${bounded(issue.origin, issue.inclusive ? 'at most' : 'less than', issue.maximum)}`;
    case 'too_small':
      return `is too small. ${bounded(issue.origin, issue.inclusive ? 'at least' : 'more than', issue.minimum)}`;
  }
  return issue.message.endsWith('.') ? issue.message : `${issue.message}.`;
}

export function unknownWord(given: unknown, known: readonly string[]): string {
  if (given === undefined) return `is missing. ${suggest('', known)}`;
  return `${shown(given)} is not known. ${suggest(typeof given === 'string' ? given : shown(given), known)}`;
}

function bounded(origin: string, side: string, bound: number | bigint): string {
  const unit = { array: ' items', string: ' characters' }[origin] ?? '';
  return `Give ${side} ${bound}${unit}.`;
}

function shown(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text;
}
