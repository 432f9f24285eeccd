import { greatest } from 'd3-array';
import { stemmer } from 'stemmer';
import { isRecord } from '../../../../files/shape.ts';
import { plainOf, sentencesOf } from '../text.ts';

// A context can be far longer than the model reads, so each sentence is held against the lines that share most with it.

const EVIDENCE_LENGTH = 700;
/** Of the best line's worth. A line that bears less on the sentence only distracts the model. */
const LEAST_SHARE = 0.15;
/** A context of this length is read whole. */
const SHORT_LENGTH = 400;
const LINE_LENGTH = 240;
const NAME_LENGTH = 60;
const MOST_DEPTH = 32;
const NUMBER = /\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?/g;
const SCALES = [1, 1e-3, 1e-6, 1e-9];

export interface Evidence {
  /** The lines that bear most on a sentence, in their own order. */
  lines: string;
  /** Whether the sentence has a figure to which none in the context rounds. */
  hasStrangeFigure: boolean;
}

export function evidenceIn(context: string): (sentence: string) => Evidence {
  const lines = linesOf(context).map((text, at) => ({ text, at, terms: new Set(termsOf(text)) }));
  const counts = new Map<string, number>();
  for (const { terms } of lines) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const rarity = (term: string): number => Math.log(1 + lines.length / (counts.get(term) ?? 1));
  const figures = [...new Set(lines.flatMap(({ text }) => text.match(NUMBER) ?? []).map(numberOf))];
  const isShort = lines.reduce((sum, { text }) => sum + text.length, 0) <= SHORT_LENGTH;

  return (sentence) => {
    const terms = [...new Set(termsOf(sentence))];
    const weights = new Map(terms.map((term) => [term, rarity(term)]));
    const chosen = new Set<(typeof lines)[number]>();
    for (let [room, leastWorth] = [EVIDENCE_LENGTH, isShort ? -1 : 0]; ; ) {
      const worth = (line: (typeof lines)[number]): number =>
        terms.reduce((sum, term) => sum + (line.terms.has(term) ? (weights.get(term) ?? 0) : 0), 0);
      const best = greatest(
        lines.filter((line) => !chosen.has(line) && line.text.length < room),
        worth,
      );
      if (!best || worth(best) <= leastWorth) break;
      leastWorth ||= worth(best) * LEAST_SHARE;
      chosen.add(best);
      room -= best.text.length + 1;
      // A term that is covered counts for less, so that the next line bears on another part of the sentence.
      for (const term of terms) if (best.terms.has(term)) weights.set(term, (weights.get(term) ?? 0) / 3);
    }
    return {
      lines: [...chosen]
        .sort((a, b) => a.at - b.at)
        .map(({ text }) => text)
        .join(' '),
      hasStrangeFigure: (sentence.match(NUMBER) ?? []).some((written) => !isAmong(written, figures)),
    };
  };
}

function numberOf(written: string): number {
  return Number(written.replaceAll(',', ''));
}

/** As a rounding, a percentage, a count of thousands or millions, or an hour of the afternoon. */
function isAmong(written: string, figures: number[]): boolean {
  const value = numberOf(written);
  const [whole = '', decimals] = written.replaceAll(',', '').split('.');
  const unit = decimals ? 10 ** -decimals.length : 10 ** (value < 100 ? 0 : (/0*$/.exec(whole)?.[0].length ?? 0));
  const tolerance = Math.min(unit, Math.max(1, value / 10));
  return figures.some((figure) => {
    const scales = figure <= 1 || !Number.isInteger(figure) ? [...SCALES, 100] : SCALES;
    return (
      (value <= 12 && figure === value + 12) || scales.some((scale) => Math.abs(figure * scale - value) < tolerance)
    );
  });
}

/** A figure counts as written and as rounded, so that the line with 40.1 is preferred to one with 39.8. */
function termsOf(plain: string): string[] {
  const numbers = (plain.match(NUMBER) ?? [])
    .map(numberOf)
    .flatMap((figure) => [figure, Math.round(figure)].map(String));
  return [...(plain.match(/\p{L}+/gu) ?? []).map(stemmer), ...numbers];
}

/** JSON gives a line for each record, a table for each row, and prose for each sentence. */
function linesOf(context: string): string[] {
  const lines = recordsOf(jsonOf(context), '', 0) ?? rowsOf(context) ?? [context];
  return lines
    .map((line) => plainOf(line).replace(/https?:\/\/[^\s,]+/g, 'a link'))
    .flatMap((line) => (line.length <= SHORT_LENGTH ? line : sentencesOf(line).map(({ plain }) => plain)));
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function recordsOf(value: unknown, title: string, depth: number): string[] | null {
  if (typeof value !== 'object' || value === null) return null;
  if (depth > MOST_DEPTH) return [];
  const isSmall = (inner: unknown): boolean =>
    wordsOf(inner, depth).length <= LINE_LENGTH / 2 || typeof inner !== 'object';
  const named = Object.entries(value).map(([key, inner]) => ({ name: isRecord(value) ? nameOf(key) : '', inner }));
  const lines: string[] = [];
  for (const { name, inner } of named.filter((field) => isSmall(field.inner))) {
    const field = `${name} ${wordsOf(inner, depth)}`.trim();
    const last = lines.at(-1);
    const isRow = name === '' && typeof inner === 'object';
    if (last && !isRow && last.length + field.length < LINE_LENGTH) lines[lines.length - 1] = `${last}, ${field}`;
    else lines.push(title ? `${title}: ${field}` : field);
  }
  const large = named.filter((field) => !isSmall(field.inner));
  return [
    ...lines.map((line) => `${line}.`),
    ...large.flatMap(({ name, inner }) => recordsOf(inner, name || title, depth + 1) ?? []),
  ];
}

function wordsOf(value: unknown, depth: number): string {
  if (typeof value !== 'object' || value === null) return String(value);
  if (depth > MOST_DEPTH) return '';
  return Object.entries(value)
    .map(([key, inner]) => `${isRecord(value) ? nameOf(key) : ''} ${wordsOf(inner, depth + 1)}`.trim())
    .join(', ');
}

function nameOf(key: string): string {
  return plainOf(key.slice(0, NAME_LENGTH).replace(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' '));
}

/** A header of short names, and then mostly lines with as many commas that have no space after them. */
function rowsOf(context: string): string[] | null {
  const lines = context.split(/\r?\n/).filter((line) => line.trim() !== '');
  const cellsOf = (line: string): string[] => line.split(/,(?! )/);
  const width = cellsOf(lines.at(-1) ?? '').length;
  const isHeader = (line: string): boolean =>
    cellsOf(line).length === width &&
    !/\d,\d{3}/.test(line) &&
    cellsOf(line).every(({ length }) => length <= NAME_LENGTH);
  const start = lines.findIndex(isHeader);
  const isRow = (line: string, at: number): boolean => at > start && cellsOf(line).length === width;
  const rows = lines.filter(isRow);
  if (start < 0 || width < 2 || rows.length < Math.max(2, lines.length / 2)) return null;
  const names = cellsOf(lines[start] ?? '').map(nameOf);
  const spelled = (row: string): string =>
    `${cellsOf(row)
      .map((cell, at) => `${names[at]} ${cell}`)
      .join(', ')}.`;
  return [lines.filter((line, at) => at !== start && !isRow(line, at)).join(' '), ...rows.map(spelled)];
}
