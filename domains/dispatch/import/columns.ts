import { extent } from 'd3-array';
import { colonsFor } from '../../kit/import/clock-column.ts';
import { placeInCell } from '../../kit/import/places.ts';
import { parseWritten, type Written } from '../../kit/import/spellings.ts';
import { ImportError, isBlank, keyOf, quoted, type Table } from '../../kit/import/table.ts';

/** What a column can be for, and the names under which cities publish it. An earlier name wins. */
const NAMES = {
  id: `call number, call id, call no, cad number, cad event number, cad incident id, event number, event id, incident number,
    incident id, incident no, incident num, master incident number, incident, id`,
  received: `received dttm, received, received datetime, received time, time received, call received, call datetime,
    incident datetime, alarm datetime, create time, created, datetime, timestamp, call time, incident time, alarm time,
    time of call, time, response date, call date, incident date, date`,
  date: 'received date, date received, call date, incident date, alarm date, date',
  'on-scene': `on scene dttm, on scene, on scene datetime, on scene time, time on scene, first on scene datetime,
    arrival datetime, arrival time, time arrived, arrived time, arrived, time arrive`,
  transport: 'transport dttm, transport datetime, transport time, depart scene, left scene',
  cleared: 'available dttm, available, available time, cleared, cleared time, time cleared, clear time, time closed',
  lat: 'latitude, lat, y, point y',
  lon: 'longitude, lon, lng, long, x, point x',
  location: `location, case location, report location, incident location, geolocation, coordinates, lat lon, lat long,
    point, geometry, geom, the geom, shape, location 1`,
  type: `call type, final call type, initial call type, incident type, event type, type text, type, nature, problem,
    call description, description`,
  severity: 'severity, call type group, final priority, priority',
  unit: 'unit id, unit, unit name, unit number, call sign, radio name, apparatus id, apparatus',
  'unit-type': 'unit type, unit kind, apparatus type, vehicle type',
};

export type ColumnRole = keyof typeof NAMES;
export const ROLES = Object.keys(NAMES) as ColumnRole[];
/** The user's word on which column has a role. An empty name says that none has. */
export type ColumnNames = Partial<Record<ColumnRole, string>>;
export type Columns = Partial<Record<ColumnRole, number>>;

const KEYS = new Map(ROLES.map((role) => [role, NAMES[role].split(',').map(keyOf)]));
const NAMES_LISTED = 40;

/** A title may hold one word that names a column, but hardly two. */
export function isHeader(names: string[], given: ColumnNames): boolean {
  const known = new Set([...KEYS.values(), Object.values(given).map(keyOf)].flat());
  return new Set(names.map(keyOf).filter((key) => key !== '' && known.has(key))).size >= 2;
}

export function findColumns({ names, rows }: Table, given: ColumnNames): Columns {
  const keys = names.map(keyOf);
  const listing = `Its columns are: ${names.slice(0, NAMES_LISTED).join(', ')}${names.length > NAMES_LISTED ? ', …' : '.'}`;
  const fits = (role: ColumnRole, column: number): boolean =>
    rows.some(({ cells: { [column]: cell = '' } }) => (role === 'location' ? placeInCell(cell) : !isBlank(cell)));

  const columnFor = (role: ColumnRole): number | undefined => {
    const name = given[role];
    if (name === '') return undefined;
    if (name === undefined)
      return KEYS.get(role)
        ?.map((key) => keys.indexOf(key))
        .find((column) => column >= 0 && fits(role, column));
    const column = names.includes(name) ? names.indexOf(name) : keys.indexOf(keyOf(name));
    if (column < 0) throw new ImportError(`has no column ${quoted(name)}, which --column ${role} names. ${listing}`);
    return column;
  };
  const columns: Columns = {};
  for (const role of ROLES) {
    const column = columnFor(role);
    if (column !== undefined) columns[role] = column;
  }

  if (given.received === undefined) Object.assign(columns, timeColumns({ names, rows }, columns, listing));
  if (columns.received === undefined)
    throw new ImportError(`does not say when calls came in. Name the column with --column received=NAME. ${listing}`);
  if (columns.date === undefined && given.date === undefined)
    Object.assign(columns, dateBesideTime({ names, rows }, columns));
  if (columns.location === undefined && (columns.lat === undefined || columns.lon === undefined)) {
    const flags = '--column lat=NAME --column lon=NAME, or --column location=NAME for both in one cell';
    throw new ImportError(`has no coordinates, and addresses are not looked up. Name them with ${flags}. ${listing}`);
  }
  return columns;
}

/** Only under such a name is a number such as 1740 taken for a time of day. */
const NAMES_A_TIME = /time|hour|clock|zeit|heure|hora|tijd/i;
/** Enough to tell what a column holds. */
const ROWS_TRIED = 200;

/** The times among a column's first cells that are filled in, or none unless most of those are times. */
function timesIn({ names, rows }: Table, column: number): Written[] {
  const cells = rows.map((row) => row.cells[column] ?? '').filter((cell) => !isBlank(cell));
  const withColons = (NAMES_A_TIME.test(names[column] ?? '') && colonsFor(cells)) || String;
  const tried = cells.slice(0, ROWS_TRIED);
  const times = tried.flatMap((cell) => parseWritten(withColons(cell)) ?? []);
  return times.length > tried.length / 2 && cells.length > rows.length / 2 ? times : [];
}

/** The columns that have no role yet, and whose times are all of one sort. */
function unusedWhere(table: Table, columns: Columns, holds: (time: Written, name: string) => boolean): number[] {
  return [...table.names.keys()].filter((column) => {
    const times = Object.values(columns).includes(column) ? [] : timesIn(table, column);
    return times.length > 0 && times.every((time) => holds(time, table.names[column] ?? ''));
  });
}

/** By its name too, since a postal code or a call's number can pass for a spreadsheet's count of days. */
const isDated = ({ date }: Written, name: string): boolean =>
  date !== null && /dat|day|time|fecha|jour|tag/i.test(name);
const isClock = ({ date }: Written): boolean => date === null;

/** A column with any other word in its name may hold a duration, or the time at which a call was closed or updated. */
const CALL_TIME_WORDS =
  /dat(e|um|a)|day|time|stamp|dttm|hour|clock|uhr|zeit|heure|hora|tijd|fecha|jour|tag|call|incident|event|alarm|cad|received|entry|entered|logged|creat(ed?|ion)|occurr(ed(on)?|ence)|(report|dispatch|open|start)(ed)?|local|utc|gmt|hhmm(ss)?|of|at/g;

/** The one column that fits, if its name can stand for when a call came in. */
function onlyOne({ names }: Table, [column, another]: number[]): number | undefined {
  const key = keyOf(names[column ?? -1] ?? '');
  return another === undefined && key.replace(CALL_TIME_WORDS, '') === '' ? column : undefined;
}

/**
 * Whether the clocks in a column of dates say nothing. They may be midnights, which a map server writes in UTC, as 08:00Z. Or
 * they are all the same, such as noon, but for the hour of summer time.
 */
function holdsOnlyDates(dates: Written[], name: string): boolean {
  if (dates.every(({ seconds, offsetMinutes }) => !seconds || (offsetMinutes === 0 && seconds % 3600 === 0)))
    return true;
  const [first = 0, last = 0] = extent(dates, ({ seconds }) => seconds ?? undefined);
  if (/dat/i.test(name) && !NAMES_A_TIME.test(name)) return [0, 3600].includes(last - first);
  return dates.length > 1 && first === last && first % 900 === 0;
}

/** Without a known name, the one column of dates says when calls came in. If it holds only dates, the times stand in another. */
function timeColumns(table: Table, columns: Columns, listing: string): Columns {
  const received = columns.received ?? onlyOne(table, unusedWhere(table, columns, isDated));
  if (received === undefined) return {};
  const name = table.names[received] ?? '';
  const dates = table.rows.flatMap(({ cells }) => parseWritten(cells[received] ?? '') ?? []);
  if (!holdsOnlyDates(dates, name) || !dates.some(({ date }) => date) || timesIn(table, received).some(isClock))
    return { received };
  const clocks = unusedWhere(table, columns, isClock);
  const clock = onlyOne(table, clocks);
  if (clock !== undefined) return { received: clock, date: columns.date ?? received };
  const needsNoClock = dates.some(({ seconds }) => seconds || (seconds === 0 && dates.length === 1));
  if (clocks.length === 0 && needsNoClock) return { received };
  throw new ImportError(
    `has only dates, with no time of day of their own, under ${quoted(name)}. Name the column of the times with --column received=NAME. ${listing}`,
  );
}

/** Times of day alone are dated by the one column of dates. */
function dateBesideTime(table: Table, columns: Columns): Columns {
  if (timesIn(table, columns.received ?? -1).some(({ date }) => date)) return {};
  const date = onlyOne(table, unusedWhere(table, columns, isDated));
  return date === undefined ? {} : { date };
}

export function describeColumns({ names }: Table, columns: Columns): string {
  const used = ROLES.flatMap((role) =>
    columns[role] === undefined ? [] : `${role}=${quoted(names[columns[role]] ?? '')}`,
  );
  return `Columns used: ${used.join(', ')}. Change one with --column ROLE=NAME.`;
}
