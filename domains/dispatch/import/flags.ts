import { spelling, suggest } from '../../../files/spelling.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { DATE_ORDERS } from '../../kit/import/spellings.ts';
import { keyOf } from '../../kit/import/table.ts';
import { SEVERITIES, UNIT_KINDS } from '../kinds.ts';
import { type ColumnNames, ROLES } from './columns.ts';
import type { ImportOptions } from './import.ts';
import type { CallType } from './vocabulary.ts';

/** As they were typed. */
export interface CallsFlags {
  column?: string[];
  type?: string[];
  unitType?: string[];
  dateOrder?: string;
  timeZone?: string;
  day?: string;
}

export function optionsOf({
  column = [],
  type = [],
  unitType = [],
  dateOrder,
  timeZone,
  day,
}: CallsFlags): ImportOptions {
  const columns: ColumnNames = {};
  for (const text of column) {
    const [role, name] = halves('--column', text, text.indexOf('='), 'received="Call Time"');
    columns[oneOf('--column', role, ROLES)] = name;
  }
  if (day !== undefined && !/^\d{4}-\d\d-\d\d$/.test(day))
    throw new Refusal('invalid', `--day: "${day}" is not a date. Write it like 2020-04-18.`);
  return {
    ...{ columns, timeZone, day },
    dateOrder: dateOrder === undefined ? undefined : oneOf('--date-order', dateOrder, DATE_ORDERS),
    types: new Map(type.map(callTypeIn)),
    unitTypes: new Map(
      unitType.map((text) => {
        const [name, kind] = halves('--unit-type', text, text.lastIndexOf('='), 'QRV=ambulance');
        return [keyOf(name), oneOf('--unit-type', kind, UNIT_KINDS)];
      }),
    ),
  };
}

function callTypeIn(text: string): [string, CallType] {
  const example = '"Crash=urgent:ambulance+police"';
  const [name, meaning] = halves('--type', text, text.lastIndexOf('='), example);
  const [severity, kinds] = halves('--type', meaning, meaning.indexOf(':'), example);
  const needs = new Set(kinds.split(/[+,]/).map((kind) => oneOf('--type', kind, UNIT_KINDS)));
  return [keyOf(name), { severity: oneOf('--type', severity, SEVERITIES), needs: [...needs] }];
}

function halves(flag: string, text: string, at: number, example: string): [string, string] {
  if (at < 0) throw new Refusal('invalid', `${flag}: "${text}" is not complete. Write it like ${flag} ${example}.`);
  return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}

function oneOf<Word extends string>(flag: string, given: string, words: readonly Word[]): Word {
  const word = words.find((known) => spelling(known) === spelling(given));
  if (word) return word;
  throw new Refusal('invalid', `${flag}: "${given}" is not known. ${suggest(given, words)}`);
}
