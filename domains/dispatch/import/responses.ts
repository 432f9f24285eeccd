import { metresBetween, type Place, project } from '../../kit/geometry.ts';
import { colonsFor, type WithColons } from '../../kit/import/clock-column.ts';
import { middleOf, placeOf } from '../../kit/import/places.ts';
import {
  IMPORT_LIMITS,
  ImportError,
  isBlank,
  quoted,
  type Row,
  type Skipped,
  type Table,
} from '../../kit/import/table.ts';
import { Calendar, type Moment, type TimeCell, type TimeOptions } from '../../kit/import/times.ts';
import type { UnitKind } from '../kinds.ts';
import { type ColumnNames, type ColumnRole, describeColumns, findColumns } from './columns.ts';
import { type Meanings, unitKindOf } from './vocabulary.ts';

export interface RowOptions extends TimeOptions {
  columns: ColumnNames;
  unitTypes: Meanings<UnitKind>;
  /** Keeps only the calls of this date. */
  day?: string | undefined;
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

const CLOCK_ROLES = ['received', 'on-scene', 'transport', 'cleared'] as const;
const TIME_ROLES = [...CLOCK_ROLES, 'date'] as const;

/** Reads each row by itself. */
export function readResponses(
  table: Table,
  options: RowOptions,
): { responses: Response[]; skipped: Skipped[]; notes: string[] } {
  const columns = findColumns(table, options.columns);
  const writtenIn = ({ cells }: Row, role: ColumnRole): string => {
    const cell = cells[columns[role] ?? -1]?.normalize('NFKC') ?? '';
    return isBlank(cell) ? '' : cell;
  };
  const soundRows = table.rows.filter((row) => !faultOf(row, table));
  // Beside a column of dates, a bare number is a time of day. If the call's own is none, a later one may be a duration.
  const colonsOf = (role: ColumnRole): WithColons | null => colonsFor(soundRows.map((row) => writtenIn(row, role)));
  const hasBareClocks =
    columns.date !== undefined && columns.date !== columns.received && colonsOf('received') !== null;
  const withColons = new Map(hasBareClocks ? CLOCK_ROLES.map((role) => [role as ColumnRole, colonsOf(role)]) : []);
  const cellOf = (row: Row, role: ColumnRole): string => (withColons.get(role) ?? String)(writtenIn(row, role));
  const times = function* (): Generator<TimeCell> {
    for (const row of soundRows)
      for (const role of TIME_ROLES) yield { line: row.line, cell: cellOf(row, role), isDate: role === 'date' };
  };
  const calendar = new Calendar(times(), options);

  const skipped: Skipped[] = [];
  const read: Response[] = [];
  for (const row of table.rows) {
    const result = faultOf(row, table) ?? responseOf(row.line, (role) => cellOf(row, role), calendar, options);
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
  return { responses, skipped, notes: [...calendar.notes, describeColumns(table, columns)] };
}

function faultOf({ line, lastLine, cells, problem }: Row, { names }: Table): string | null {
  if (lastLine > line && cells.length !== names.length)
    return `runs on to line ${lastLine}, since a double quote is not closed`;
  return problem?.replace(/\.$/, '') ?? null;
}

/** Gives the reason if the row cannot be used. */
function responseOf(
  line: number,
  cell: (role: ColumnRole) => string,
  calendar: Calendar,
  { unitTypes, day }: RowOptions,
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

  const after = (role: ColumnRole): number | null => calendar.secondsAfter(received, cell(role));
  return {
    ...{ line, id, received, at, type: cell('type'), severity: cell('severity') },
    unit: name !== '' && kind ? { name, kind } : null,
    arrivedSeconds: after('on-scene'),
    leftSeconds: after('transport') ?? after('cleared'),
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
