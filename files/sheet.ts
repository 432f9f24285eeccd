import { CsvError, type Info, parse } from 'csv-parse/sync';
import { Refusal } from '../protocol/refusal.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** How far down a header may stand, below titles, notes and empty rows. */
const HEADER_LINES = 30;
const HEADER_CHARACTERS = 20_000;

interface SheetRow {
  /** Where the row starts in the file, counted from 1. */
  line: number;
  /** Later than `line` if a quoted cell has a line break in it. */
  lastLine: number;
  /** Trimmed, and as many as were written: a row may be shorter than the header. */
  cells: string[];
  /** What is wrong with the row's shape, and how to mend it. The caller decides whether to skip the row or to stop. */
  problem: string | null;
}

interface Sheet {
  /** The header's cells, trimmed. */
  names: string[];
  /** Without empty rows and repeats of the header. */
  rows: SheetRow[];
}

export interface HeaderRule {
  /** Tells the header from a title, and the right separator from a wrong one. */
  matches(names: string[]): boolean;
  /** Completes "FILE: has no header with …", and says what to do. */
  wanted: string;
}

/** Reads delimited text of two columns or more, as people and spreadsheets save it. `file` is only named in messages. */
export function parseSheet(text: string, file: string, header: HeaderRule): Sheet {
  const lines = text.split(/\r\n?|\n/);
  const found = findHeader(lines, header);
  if (!found) throw new Refusal('invalid', `${file}: has no header with ${header.wanted}`);
  const { line, delimiter, names } = found;
  const width = names.findLastIndex((name) => name !== '') + 1;
  const tooWide = `has more cells than the header has columns. Put double quotes around text that has ${JSON.stringify(delimiter)} in it.`;
  const rows = parseBody(lines.slice(line).join('\n'), delimiter, line, file)
    .filter(({ cells }) => cells.some((cell, column) => cell !== '' && cell !== names[column]))
    .map((row) => ({ ...row, problem: row.cells.slice(width).some((cell) => cell !== '') ? tooWide : null }));
  return { names: names.slice(0, width), rows };
}

function optionsFor(delimiter: string) {
  return { delimiter, record_delimiter: '\n', relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' };
}

function trimmed(cells: string[]): string[] {
  return cells.map((cell) => cell.trim());
}

function findHeader(lines: string[], header: HeaderRule): { line: number; delimiter: string; names: string[] } | null {
  for (const [index, text] of lines.slice(0, HEADER_LINES).entries()) {
    if (text.length > HEADER_CHARACTERS) continue;
    const readings = DELIMITERS.filter((delimiter) => text.includes(delimiter)).map((delimiter) => {
      const [cells = []] = parse(text, { ...optionsFor(delimiter), skip_records_with_error: true });
      return { line: index + 1, delimiter, names: trimmed(cells) };
    });
    const best = readings.sort((a, b) => b.names.length - a.names.length).find(({ names }) => header.matches(names));
    if (best) return best;
  }
  return null;
}

function parseBody(text: string, delimiter: string, linesAbove: number, file: string): Omit<SheetRow, 'problem'>[] {
  const rows: Omit<SheetRow, 'problem'>[] = [];
  const nextLine = (): number => (rows.at(-1)?.lastLine ?? linesAbove) + 1;
  const keep = (cells: string[], { lines }: Pick<Info, 'lines'>): null => {
    rows.push({ line: nextLine(), lastLine: linesAbove + lines, cells: trimmed(cells) });
    return null;
  };
  try {
    parse(text, { ...optionsFor(delimiter), on_record: keep });
    return rows;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Refusal('invalid', `${file}:${nextLine()}: a double quote is not closed. Close it, or double it.`);
  }
}
