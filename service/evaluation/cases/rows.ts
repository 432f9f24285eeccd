import { CsvError, type Info, parse } from 'csv-parse/sync';
import { nestsDeeperThan } from '../../../protocol/canonical.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import { Refusal } from '../../refusal.ts';
import { isRecord } from '../../scenario/shape.ts';
import { spelling } from '../../scenario/spelling.ts';
import type { Row } from './case.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** How far down a header may stand, below titles and notes. */
const HEADER_LINES = 30;

/** The content decides between JSON and a table, since files get all sorts of names. */
export function rowsOf(content: string, file: string): Row[] {
  const lines = content.split(/\r\n?|\n/);
  const first = lines.find((line) => !isSkipped(line))?.trim() ?? '';
  if (/^\[\s*(\{|\]|$)/.test(first)) return listRows(content, file);
  return first.startsWith('{') || /\.(jsonl|ndjson)$/i.test(file) ? lineRows(lines, file) : tableRows(lines, file);
}

function isSkipped(line: string): boolean {
  return /^\s*(#|\/\/|$)/.test(line);
}

function parseJson(text: string, place: string, advice: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal(
      'invalid',
      `${place}: is not JSON (${error instanceof Error ? error.message : error}). ${advice}`,
    );
  }
}

function rowOf(value: unknown, place: string): Row {
  if (!isRecord(value))
    throw new Refusal('invalid', `${place}: is not a case. Write {"id": …, "context": …, "output": …}.`);
  if (nestsDeeperThan(LIMITS.nestingDepth, value)) {
    throw new Refusal('invalid', `${place}: is nested deeper than the limit of ${LIMITS.nestingDepth}.`);
  }
  return { place, fields: Object.entries(value) };
}

function lineRows(lines: string[], file: string): Row[] {
  return lines.flatMap((line, index) => {
    const place = `${file}:${index + 1}`;
    return isSkipped(line) ? [] : [rowOf(parseJson(line.trim(), place, 'Put one whole case on each line.'), place)];
  });
}

function listRows(content: string, file: string): Row[] {
  const cases = parseJson(content, file, 'Write one list of cases, or one case on each line.');
  return [cases].flat().map((value, index) => rowOf(value, `${file}, case ${index + 1}`));
}

function findHeader(lines: string[], file: string): { index: number; delimiter: string } {
  for (const [index, line] of lines.slice(0, HEADER_LINES).entries()) {
    const delimiter = DELIMITERS.find((candidate) => {
      const names = line.split(candidate).map((cell) => spelling(cell.replaceAll('"', '')));
      return names.includes('id') && names.includes('output');
    });
    if (delimiter) return { index, delimiter };
  }
  throw new Refusal(
    'invalid',
    `${file}: has no header with the columns "id" and "output". Add one, such as id,context,output.`,
  );
}

function tableRows(lines: string[], file: string): Row[] {
  const { index, delimiter } = findHeader(lines, file);
  const [header, ...records] = parseTable(
    lines.slice(index).join('\n'),
    delimiter,
    (line) => `${file}:${index + line}`,
  );
  const names = header?.cells ?? [];
  const width = names.findLastIndex((name) => name !== '') + 1;
  return records.flatMap(({ place, cells }) => {
    if (cells.every((cell, column) => cell === '' || cell === names[column])) return [];
    if (cells.slice(width).some((cell) => cell !== '')) {
      const advice = `Put double quotes around text that has ${JSON.stringify(delimiter)} in it.`;
      throw new Refusal('invalid', `${place}: has more cells than the header has columns. ${advice}`);
    }
    return [
      {
        place,
        fields: names.flatMap((name, column): Row['fields'] =>
          name === '' ? [] : [[name, cells[column] || undefined]],
        ),
      },
    ];
  });
}

function parseTable(
  text: string,
  delimiter: string,
  placeOf: (line: number) => string,
): { place: string; cells: string[] }[] {
  try {
    const options = { delimiter, relax_column_count: true, relax_quotes: true, ltrim: delimiter !== '\t', info: true };
    const records = parse(text, options) as unknown as { record: string[]; info: Info }[];
    return records.map(({ record }, index) => ({
      place: placeOf((records[index - 1]?.info.lines ?? 0) + 1),
      cells: record.map((cell) => cell.trim()),
    }));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Refusal(
      'invalid',
      `${placeOf(Number(error.lines))}: a double quote is not closed. Close it, or double it.`,
    );
  }
}
