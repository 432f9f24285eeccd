import { Refusal } from '../../../../protocol/refusal.ts';
import { type Bounds, TRACE_LIMITS } from '../limits.ts';

/** `place` is for messages, such as "export.json:3". */
export interface Document {
  place: string;
  value: unknown;
}

const GAP = /\s+|(?:#|\/\/)[^\r\n]*/y;
const LINE_BREAK = /\r\n?|\n/g;

/** The JSON values that follow each other in a text: one, or one a line. Each is measured before it is parsed. */
export function* documentsIn(text: string, name: string, bounds: Bounds): Generator<Document> {
  const budget = { values: bounds.values, limit: bounds.values };
  for (let start = 0, line = 1; start < text.length; ) {
    GAP.lastIndex = start;
    const isGap = GAP.test(text);
    const place = `${name}:${line}`;
    const end = isGap ? GAP.lastIndex : endOfValue(text, start, place, budget);
    const piece = text.slice(start, end);
    if (!isGap) yield { place, value: parse(piece, place) };
    while (LINE_BREAK.test(piece)) line += 1;
    start = end;
  }
}

function endOfValue(text: string, start: number, place: string, budget: { values: number; limit: number }): number {
  if (text[start] !== '{' && text[start] !== '[') {
    throw new Refusal('invalid', `${place}: is not OTLP/JSON, which starts with {"resourceSpans": …}.`);
  }
  for (let at = start, depth = 0, inString = false; at < text.length; at += 1) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '}' || character === ']') {
      depth -= 1;
      if (depth === 0) return at + 1;
    } else if (character === '{' || character === '[' || character === ',') {
      if (character !== ',') depth += 1;
      budget.values -= 1;
      if (depth > TRACE_LIMITS.nestingDepth) throw tooDeep(place);
      if (budget.values < 0) throw tooManyValues(place, budget.limit);
    }
  }
  throw new Refusal('invalid', `${place}: the JSON that starts here does not end. It may have been cut off.`);
}

function parse(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid', `${place}: is not JSON (${error instanceof Error ? error.message : error}).`);
  }
}

export function tooDeep(place: string): Refusal {
  return new Refusal('invalid', `${place}: is nested deeper than the limit of ${TRACE_LIMITS.nestingDepth} levels.`);
}

export function tooManyValues(place: string, limit: number): Refusal {
  return new Refusal('invalid', `${place}: has more than the limit of ${limit} values. Split it.`);
}
