import { colonsFor } from '../../kit/import/clock-column.ts';
import { haveOneDate, withoutDate } from '../../kit/import/filled-date.ts';
import { parseWritten } from '../../kit/import/spellings.ts';
import { ImportError, isBlank, keyOf, quoted, type Row, type Table } from '../../kit/import/table.ts';
import type { ColumnNames, ColumnRole, Columns } from './columns.ts';

export const LATER_ROLES: readonly ColumnRole[] = ['on-scene', 'transport', 'cleared'];
export const CLOCK_ROLES: readonly ColumnRole[] = ['received', ...LATER_ROLES];

type CellReader = (row: Row, role: ColumnRole) => string;

const HALF_OF_DAY = /^[ap]\.? ?m\.?$/i;
const DOTTED_CLOCK = /(^|[ T])\d\d?[.,h]\d\d(?![.,]\d{4})[^:]{0,40}$/;

/** Gives a row's cell for a role, with each time written out as its whole column shows that it is meant. */
export function cellReader(table: Table, columns: Columns, given: ColumnNames): CellReader {
  const written: CellReader = ({ cells }, role) => {
    const cell = cells[columns[role] ?? -1]?.normalize('NFKC') ?? '';
    return isBlank(cell) || (LATER_ROLES.includes(role) && isUnset(cell)) ? '' : cell;
  };
  const cellsOf = (role: ColumnRole): string[] => table.rows.map((row) => written(row, role));
  const received = cellsOf('received');
  const hasDates = columns.date !== undefined && columns.date !== columns.received;
  // Beside a column of dates, a bare number is a time of day. A later one may be a duration, unless the call's own looks alike.
  const hasBareClocks = hasDates && colonsFor(received) !== null;
  const isDotted = (cells: string[]): boolean => cells.some((cell) => DOTTED_CLOCK.test(cell));
  const conflict =
    hasDates && !hasBareClocks && haveOneDate(received) && table.rows.find((row) => datesDiffer(row, written));
  if (conflict && given.date === undefined) {
    const [time, date] = [written(conflict, 'received'), written(conflict, 'date')];
    const flags = `--column date=${quoted(table.names[columns.date ?? -1] ?? '')} to use that column, or --column date= to ignore it`;
    throw new ImportError(`${quoted(time)} is not on its row's date, ${quoted(date)}. Give ${flags}.`, conflict.line);
  }

  const readers = new Map(
    CLOCK_ROLES.map((role): [ColumnRole, (row: Row) => string] => {
      const cells = cellsOf(role);
      const isBare = hasBareClocks || (role !== 'received' && isDotted(cells) && isDotted(received));
      const rewrite = (isBare && colonsFor(cells)) || (conflict && haveOneDate(cells) ? withoutDate : String);
      const half = halfColumn(table, columns, role);
      return [
        role,
        (row) => withHalf(rewrite(written(row, role)), half === undefined ? null : (row.cells[half] ?? '')),
      ];
    }),
  );
  return (row, role) => readers.get(role)?.(row) ?? written(row, role);
}

/** What a database writes for a time that never came. */
function isUnset(cell: string): boolean {
  const time = parseWritten(cell);
  return /^0([.,]0)?$/.test(cell) || (time?.hasPlaceholder === true && time.seconds === 0);
}

function datesDiffer(row: Row, cellOf: CellReader): boolean {
  const [time, day] = [parseWritten(cellOf(row, 'received')), parseWritten(cellOf(row, 'date'))];
  // The date of an instant depends on the zone.
  if (!time?.date || !day?.date || (day.seconds && day.offsetMinutes === 0)) return false;
  const midnights = Object.values(day.date);
  return midnights.length > 0 && !Object.values(time.date).some((midnight) => midnights.includes(midnight));
}

/** The column of AM and PM for a role: the one to its right or, for the call's own time, one of that name that follows no time. */
function halfColumn({ names, rows }: Table, columns: Columns, role: ColumnRole): number | undefined {
  const own = columns[role];
  if (own === undefined) return undefined;
  const isFree = (column: number): boolean => !CLOCK_ROLES.some((other) => columns[other] === column - 1);
  const named = [...names.keys()].filter((column) => /^(ampm|amorpm|meridiem)$/.test(keyOf(names[column] ?? '')));
  return [own + 1, ...(role === 'received' ? named.filter(isFree) : [])].find(
    (column) =>
      !/shift|watch|tour/i.test(names[column] ?? '') && rows.some(({ cells }) => HALF_OF_DAY.test(cells[column] ?? '')),
  );
}

/** A clock that needs its AM or PM, and lacks it, gets a question mark, so that it is not read. */
function withHalf(cell: string, half: string | null): string {
  if (half === null || !/(^|[ T])(0?[1-9]|1[0-2])([:.]\d\d){1,2}$/.test(cell)) return cell;
  return `${cell} ${HALF_OF_DAY.test(half) ? half : 'AM or PM?'}`;
}
