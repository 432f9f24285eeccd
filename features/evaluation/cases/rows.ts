import { isRecord } from '../../../files/shape.ts';
import { type HeaderRule, parseSheet } from '../../../files/sheet.ts';
import { spelling } from '../../../files/spelling.ts';
import { nestsDeeperThan } from '../../../protocol/canonical.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { CASE_LIMITS, type Row } from './case.ts';

/** The content decides between JSON and a table, since files get all sorts of names. */
export function rowsOf(content: string, file: string): Row[] {
  const lines = content.split(/\r\n?|\n/);
  const first = lines.find((line) => !isSkipped(line))?.trim() ?? '';
  if (/^\[\s*(\{|\]|$)/.test(first)) return listRows(content, file);
  return first.startsWith('{') || /\.(jsonl|ndjson)$/i.test(file) ? lineRows(lines, file) : tableRows(content, file);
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
  if (lines.filter((line) => !isSkipped(line)).length > CASE_LIMITS.cases)
    throw new Refusal('invalid', `${file}: has more than the limit of ${CASE_LIMITS.cases} cases. Split it.`);
  return lines.flatMap((line, index) => {
    const place = `${file}:${index + 1}`;
    return isSkipped(line) ? [] : [rowOf(parseJson(line.trim(), place, 'Put one whole case on each line.'), place)];
  });
}

function listRows(content: string, file: string): Row[] {
  const cases = parseJson(content, file, 'Write one list of cases, or one case on each line.');
  return [cases].flat().map((value, index) => rowOf(value, `${file}, case ${index + 1}`));
}

const HEADER: HeaderRule = {
  matches: (names) => ['id', 'output'].every((name) => names.map(spelling).includes(name)),
  wanted: 'the columns "id" and "output". Add one, such as id,context,output.',
};

function tableRows(content: string, file: string): Row[] {
  const { names, rows } = parseSheet(content, file, HEADER, { rows: CASE_LIMITS.cases, advice: 'Split it.' });
  return rows.map(({ line, cells, problem }) => {
    const place = `${file}:${line}`;
    if (problem) throw new Refusal('invalid', `${place}: ${problem}`);
    const fields = names.map((name, column): Row['fields'][number] => [name, cells[column] || undefined]);
    return { place, fields: fields.filter(([name]) => name !== '') };
  });
}
