import { sum } from 'd3-array';
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  type Scalar,
  visit,
} from 'yaml';
import { nestsDeeperThan } from '../protocol/canonical.ts';
import { LIMITS } from '../protocol/limits.ts';
import { Refusal } from '../protocol/refusal.ts';
import { spelling } from './spelling.ts';

/** A value from a user's file, with the way back to where each part of it stands. */
export interface Source {
  value: unknown;
  /** The same with each number as it was typed, for the fields that are text: the version 1.10 is not 1.1. */
  typed?: unknown;
  /** "file:line" of a field or, if it is missing, of what should hold it. */
  locate(path: readonly PropertyKey[]): string;
}

/** The library's time to resolve them grows with the square of their number. */
const ALIASES_AT_MOST = 10_000;

const FIXES: Record<string, string> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  BAD_INDENT: 'Check the indentation, and that every bracket and quote above is closed.',
  MISSING_CHAR: 'Check for a missing comma, colon, bracket or quote.',
  BLOCK_AS_IMPLICIT_KEY: 'Check the indentation, and put quotes around text that has ": " in it.',
  MULTILINE_IMPLICIT_KEY: 'Check for a missing ": ", and start a comment or a title with "#".',
};

/** What comes along with text that was copied from a page or a chat. The parser's own words for these mislead. */
const PASTED: [sign: RegExp, problem: string][] = [
  [/^\s*```/, 'has a Markdown fence. Remove the lines of backticks.'],
  [/(^|\s)\/[/*]/, 'has a comment that starts with a slash. Start it with "#", or remove it.'],
  [/(^ *|[:-])[\u00a0\u3000]/, 'has a space that only looks like an ordinary one. Type the spaces again.'],
];

/** Reads YAML, and so JSON too. */
export function parseDocument(saved: string, file: string): Source {
  const text = saved.replace(/\r\n?/g, '\n');
  const lines = new LineCounter();
  const at = (offset: number): string => `${file}:${Math.max(1, lines.linePos(offset).line)}`;
  const refuse = (offset: number, problem: string): Refusal => new Refusal('invalid', `${at(offset)}: ${problem}`);

  const tokens = tokenise(text, lines, (offset) =>
    refuse(offset, `is nested deeper than the limit of ${LIMITS.nestingDepth}.`),
  );
  // The library's own check for repeated keys is quadratic.
  const [document, another] = new Composer({ uniqueKeys: false, merge: true, logLevel: 'error' }).compose(
    tokens,
    true,
    text.length,
  );
  if (!document) throw refuse(0, 'is empty.');
  const [error] = document.errors;
  if (error) {
    const line = text.split('\n')[lines.linePos(error.pos[0]).line - 1] ?? '';
    const pasted = PASTED.find(([sign]) => sign.test(line))?.[1];
    throw refuse(error.pos[0], pasted ?? `${error.message}. ${FIXES[error.code] ?? 'Check the syntax on this line.'}`);
  }
  if (another?.contents && !isScalar(another.contents))
    throw refuse(another.range[0], 'starts a second document. Keep one to a file.');
  const numbers = respell(document);
  const repeat = repeatedKey(document);
  if (repeat) throw refuse(repeat.range?.[0] ?? 0, `"${repeat}" is given twice. Remove one.`);

  const value = plainValue(document, file);
  for (const number of numbers) number.value = number.source;
  const typed = numbers.length > 0 ? document.toJS({ maxAliasCount: -1 }) : value;
  return { value, typed, locate: (path) => at(offsetOf(document, path)) };
}

/**
 * A name that is written both with "é" and with "e" and an accent takes its first form throughout, and a key stays as it was
 * typed. Gives the other numbers that would print differently.
 */
function respell(document: Document): Scalar[] {
  const firstForms = new Map<string, string>();
  const numbers: Scalar[] = [];
  visit(document, {
    Scalar(role, scalar) {
      const { value, source } = scalar;
      if (typeof value === 'string') {
        const composed = value.normalize();
        scalar.value = firstForms.get(composed) ?? value;
        firstForms.set(composed, scalar.value as string);
      } else if (typeof value === 'number' && String(value) !== source) {
        if (role === 'key') scalar.value = source;
        else numbers.push(scalar);
      }
    },
  });
  return numbers;
}

/** Stops as soon as the nesting is too deep, which is long before the whole of a hostile file is parsed. */
function tokenise(text: string, lines: LineCounter, tooDeep: (offset: number) => Error): CST.Token[] {
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    if (parser.stack.length > LIMITS.nestingDepth) throw tooDeep(parser.offset);
  }
  return [...tokens, ...parser.end()];
}

function repeatedKey(document: Document): Node | undefined {
  let repeat: Node | undefined;
  visit(document, {
    Map(_key, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        if (isScalar(key) && seen.has(String(key.value))) repeat ??= key;
        if (isScalar(key)) seen.add(String(key.value));
      }
    },
  });
  return repeat;
}

function plainValue(document: Document, file: string): unknown {
  const tooMuch = new Refusal('invalid', `${file}: its aliases make it too large or too deep. Write the values out.`);
  const { characters, aliases } = expansionOf(document);
  if (aliases > ALIASES_AT_MOST)
    throw new Refusal(
      'invalid',
      `${file}: it has ${aliases} aliases, and the limit is ${ALIASES_AT_MOST}. Write the values out.`,
    );
  if (characters > 2 * LIMITS.scenarioBytes) throw tooMuch;
  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    throw new Refusal('invalid', `${file}: ${error instanceof Error ? error.message : error}.`);
  }
  if (nestsDeeperThan(LIMITS.nestingDepth, value)) throw tooMuch;
  return value;
}

/** About how long it would be with every alias written out, found without writing any out. */
function expansionOf(document: Document): { characters: number; aliases: number } {
  const anchored = new Map<string, number>();
  let aliases = 0;
  const lengthOf = (node: unknown): number => {
    if (isPair(node)) return lengthOf(node.key) + lengthOf(node.value);
    if (isAlias(node)) {
      aliases += 1;
      return anchored.get(node.source) ?? 0;
    }
    if (!isScalar(node) && !isCollection(node)) return 0;
    // An alias inside its own anchor never ends.
    if (node.anchor) anchored.set(node.anchor, Infinity);
    const length = 1 + (isScalar(node) ? String(node.value).length : sum<unknown>(node.items, lengthOf));
    if (node.anchor) anchored.set(node.anchor, length);
    return length;
  };
  return { characters: lengthOf(document.contents), aliases };
}

function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const keyed = (name: (key: string) => string): { key: unknown; value: unknown } | undefined =>
      isMap(node) ? node.items.find(({ key }) => name(String(key)) === name(String(step))) : undefined;
    const pair = keyed(String) ?? keyed(spelling);
    const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
    const start = ((pair?.key ?? item) as Node | undefined)?.range?.[0];
    if (start === undefined) break;
    offset = start;
    node = pair ? pair.value : item;
  }
  return offset;
}
