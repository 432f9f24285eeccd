import { metresBetween, type Place, project } from '../../kit/geometry.ts';
import { middleOf, placeOf } from '../../kit/import/places.ts';
import { faultOf, IMPORT_LIMITS, ImportError, quoted, type Skipped, type Table } from '../../kit/import/table.ts';
import { Calendar, type Moment, type TimeCell, type TimeOptions } from '../../kit/import/times.ts';
import type { UnitKind } from '../kinds.ts';
import { CLOCK_ROLES, cellReader, LATER_ROLES } from './cells.ts';
import { type ColumnNames, type ColumnRole, describeColumns, findColumns } from './columns.ts';
import { type Meanings, unitKindOf } from './vocabulary.ts';

export interface RowOptions extends TimeOptions {
  columns: ColumnNames;
  unitTypes: Meanings<UnitKind>;
}

/** One row: a call or, where the file has units, one unit's part in a call. */
export interface Response {
  line: number;
  id: string;
  received: Moment;
  at: Place;
  type: string;
  severity: string;
  unit: { name: string; kind: UnitKind } | null;
  /** Both count from `received`. */
  arrivedSeconds: number | null;
  leftSeconds: number | null;
}

const TIME_ROLES = [...CLOCK_ROLES, 'date'] as const;

/** Reads each row by itself. */
export function readResponses(
  table: Table,
  options: RowOptions,
): { responses: Response[]; skipped: Skipped[]; notes: string[] } {
  const columns = findColumns(table, options.columns);
  const soundRows = table.rows.filter((row) => !faultOf(row));
  const cellOf = cellReader({ ...table, rows: soundRows }, columns, options.columns);
  const times = function* (): Generator<TimeCell> {
    for (const row of soundRows)
      for (const role of TIME_ROLES) yield { line: row.line, cell: cellOf(row, role), isDate: role === 'date' };
  };
  const calendar = new Calendar(times(), options);

  const skipped: Skipped[] = [];
  const read: Response[] = [];
  const unread: TimeCell[] = [];
  for (const row of table.rows) {
    const result = faultOf(row) ?? responseOf(row.line, (role) => cellOf(row, role), calendar, options, unread);
    if (typeof result === 'string') skipped.push({ line: row.line, reason: result });
    else read.push(result);
  }

  const middle = middleOf(read.map(({ at }) => at));
  const responses = read.filter(({ line, at }) => {
    const metres = metresBetween({ x: 0, y: 0 }, project(middle, at));
    if (metres <= IMPORT_LIMITS.regionMetres) return true;
    skipped.push({ line, reason: `${at.lat}, ${at.lon} is ${Math.round(metres / 1000)} km from the other calls` });
    return false;
  });
  return { responses, skipped, notes: [...calendar.notes, ...describeUnread(unread), describeColumns(table, columns)] };
}

function describeUnread(unread: TimeCell[]): string[] {
  const [first] = unread;
  if (!first) return [];
  const what = 'On-scene, transport and cleared times that cannot be read, or do not follow their call closely';
  return [`${what}: ${unread.length}, such as ${quoted(first.cell)} on line ${first.line}. They are left out.`];
}

/** Gives the reason if the row cannot be used. Adds the later times that it leaves out to `unread`. */
function responseOf(
  line: number,
  cell: (role: ColumnRole) => string,
  calendar: Calendar,
  { unitTypes, day }: RowOptions,
  unread: TimeCell[],
): Response | string {
  const received = calendar.received(cell('received'), cell('date'));
  if (typeof received === 'string') return received;
  if (day !== undefined && received.day !== day) return `is not on ${day}`;
  const at = placeOf(cell('lat'), cell('lon'), cell('location'));
  if (typeof at === 'string') return at;

  const id = identifierIn(cell('id'), line);
  const name = /^\d+\.0$/.test(cell('unit')) ? cell('unit').slice(0, -2) : cell('unit');
  const unitType = cell('unit-type') || name;
  const kind = unitKindOf(unitType, unitTypes);
  if (name !== '' && !kind)
    return `the kind of unit ${quoted(unitType)} is not known; give it with --unit-type NAME=KIND`;

  const [arrived, transport, cleared] = LATER_ROLES.map(cell).map((later) => {
    const seconds = calendar.secondsAfter(received, later);
    if (seconds === null && later !== '') unread.push({ line, cell: later });
    return seconds;
  });
  return {
    ...{ line, id, received, at, type: cell('type'), severity: cell('severity') },
    unit: name !== '' && kind ? { name, kind } : null,
    arrivedSeconds: arrived ?? null,
    leftSeconds: transport ?? cleared ?? null,
  };
}

/** Undoes what a spreadsheet does to a call number that it takes for a quantity, if no digit has been lost. */
function identifierIn(cell: string, line: number): string {
  if (/^\d{1,3}([,. ']\d{3}){2,}$/.test(cell)) return cell.replace(/\D/g, '');
  const [, first, decimals = '', power] = /^(\d)[.,](\d+)E\+(\d+)$/i.exec(cell) ?? [];
  if (!first) return cell.replace(/(?<=^\d+)\.0$/, '');
  if (decimals.length === Number(power)) return first + decimals;
  const advice = 'Export the file again with that column as text, or ignore the column with --column id=';
  throw new ImportError(`a spreadsheet has rounded the call number to ${quoted(cell)}. ${advice}`, line);
}
