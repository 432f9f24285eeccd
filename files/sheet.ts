import { pipeline } from 'node:stream/promises';
import { Parser } from 'csv-parse';
import { CsvError, type Info, type Options, parse } from 'csv-parse/sync';
import { Refusal } from '../protocol/refusal.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** How far down a header may stand, below titles, notes and empty rows. */
const HEADER_LINES = 30;
const HEADER_CHARACTERS = 20_000;
/** Of a sheet that is streamed, so that a quote that is never closed cannot gather the rest of the file. */
const ROW_CHARACTERS = 1_000_000;

export interface SheetRow {
  /** Where the row starts in the file, counted from 1. */
  line: number;
  /** Trimmed, and as many as were written: a row may be shorter than the header. */
  cells: string[];
  /** What is wrong with the row's shape, and how to mend it. The caller decides whether to skip the row or to stop. */
  problem: string | null;
  /** Set if a stray quote seems to have joined the rows below to this one. Long prose can look the same, so it is no `problem`. */
  runOn: string | null;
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

interface Header {
  line: number;
  delimiter: string;
  names: string[];
  /** The text below it. */
  body: string;
}

/**
 * Reads delimited text of two columns or more, as people and spreadsheets save it. `file` is only named in messages. It stops
 * at the first row over `limit`.
 */
export function parseSheet(
  text: string,
  file: string,
  rule: HeaderRule,
  limit?: { rows: number; advice: string },
): Sheet {
  const header = findHeader(withLineFeeds(text), file, rule);
  const rows: SheetRow[] = [];
  const { options, explain } = bodyReader(header, file, (row) => {
    if (rows.length === limit?.rows)
      throw new Refusal('invalid', `${file}: has more than the limit of ${limit.rows} rows. ${limit.advice}`);
    rows.push(row);
  });
  try {
    parse(header.body, options);
  } catch (error) {
    throw explain(error);
  }
  return { names: header.names, rows };
}

/** As `parseSheet`, but holds one row at a time. `begin` gets the header's names, and gives the function that takes each row. */
export async function streamSheet(
  text: AsyncIterable<string> | string[],
  file: string,
  rule: HeaderRule,
  begin: (names: string[]) => (row: SheetRow) => void,
): Promise<void> {
  const pieces = piecesWithLineFeeds(text);
  try {
    let top = '';
    while (top.length < HEADER_LINES * HEADER_CHARACTERS) {
      const { value, done } = await pieces.next();
      if (done) break;
      top += value;
    }
    const header = findHeader(top, file, rule);
    const { options, explain } = bodyReader(header, file, begin(header.names));
    const body = async function* (): AsyncGenerator<string> {
      yield header.body;
      yield* pieces;
    };
    await pipeline(body, new Parser({ ...options, max_record_size: ROW_CHARACTERS })).catch((error: unknown) => {
      throw explain(error);
    });
  } finally {
    await pieces.return(undefined);
  }
}

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

async function* piecesWithLineFeeds(text: AsyncIterable<string> | string[]): AsyncGenerator<string, undefined> {
  let afterReturn = false;
  for await (const piece of text) {
    yield withLineFeeds(afterReturn ? piece.replace(/^\n/, '') : piece);
    if (piece !== '') afterReturn = piece.endsWith('\r');
  }
}

function optionsFor(delimiter: string): Options {
  return { delimiter, record_delimiter: '\n', relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t' };
}

function trimmed(cells: string[]): string[] {
  return cells.map((cell) => cell.trim());
}

function findHeader(text: string, file: string, rule: HeaderRule): Header {
  let end = 0;
  for (const [index, line] of text.split('\n', HEADER_LINES).entries()) {
    end += line.length + 1;
    if (line.length > HEADER_CHARACTERS) continue;
    const readings = DELIMITERS.filter((delimiter) => line.includes(delimiter)).map((delimiter) => {
      const [cells = []] = parse(line, { ...optionsFor(delimiter), skip_records_with_error: true });
      return { delimiter, names: trimmed(cells) };
    });
    const best = readings.sort((a, b) => b.names.length - a.names.length).find(({ names }) => rule.matches(names));
    if (!best) continue;
    const names = best.names.slice(0, best.names.findLastIndex((name) => name !== '') + 1);
    return { line: index + 1, delimiter: best.delimiter, names, body: text.slice(end) };
  }
  throw new Refusal('invalid', `${file}: has no header with ${rule.wanted}`);
}

/** Of a row of several lines: it has the wrong width, or a cell's line breaks fall where whole rows would end. */
function holdsRows(cells: string[], width: number, delimiter: string): boolean {
  if (cells.length !== width) return true;
  return cells.some((cell, column) => {
    const [first = 0, ...below] = cell.split('\n').map((line) => line.split(delimiter).length);
    return below.some((count) => count >= width) || (column + first >= width && (below.at(-1) ?? 0) > column);
  });
}

/** The parser's options that hand each row below the header to `take`, and the user's words for what the parser throws. */
function bodyReader(
  { line: linesAbove, delimiter, names }: Header,
  file: string,
  take: (row: SheetRow) => void,
): { options: Options; explain(error: unknown): unknown } {
  const tooWide = `has more cells than the header has columns. Put double quotes around text that has ${JSON.stringify(delimiter)} in it.`;
  let lastLine = linesAbove;
  const onRecord = (written: string[], { lines }: Pick<Info, 'lines'>): null => {
    const [line, cells] = [lastLine + 1, trimmed(written)];
    lastLine = linesAbove + lines;
    if (cells.every((cell, column) => cell === '' || cell === names[column])) return null;
    const runsOn = lastLine > line && holdsRows(written, names.length, delimiter);
    take({
      line,
      cells,
      problem: cells.slice(names.length).some((cell) => cell !== '') ? tooWide : null,
      runOn: runsOn ? `runs on to line ${lastLine}, since a double quote is not closed` : null,
    });
    return null;
  };
  const explain = (error: unknown): unknown => {
    if (!(error instanceof CsvError)) return error;
    const orLong = error.code === 'CSV_MAX_RECORD_SIZE' ? `, or the row has over ${ROW_CHARACTERS} characters` : '';
    return new Refusal(
      'invalid',
      `${file}:${lastLine + 1}: a double quote is not closed${orLong}. Close it, or double it.`,
    );
  };
  return { options: { ...optionsFor(delimiter), on_record: onRecord }, explain };
}
