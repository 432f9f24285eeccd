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
type Columns = Partial<Record<ColumnRole, number>>;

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

  if (columns.received === undefined)
    throw new ImportError(`does not say when calls came in. Name the column with --column received=NAME. ${listing}`);
  if (given.received === undefined) Object.assign(columns, timeBesideDate({ names, rows }, columns, listing));
  if (columns.location === undefined && (columns.lat === undefined || columns.lon === undefined)) {
    const flags = '--column lat=NAME --column lon=NAME, or --column location=NAME for both in one cell';
    throw new ImportError(`has no coordinates, and addresses are not looked up. Name them with ${flags}. ${listing}`);
  }
  return columns;
}

/** A column in which every time is midnight holds only dates. The times of day then stand in another. */
function timeBesideDate({ names, rows }: Pick<Table, 'names' | 'rows'>, columns: Columns, listing: string): Columns {
  const { received = -1, date = received } = columns;
  const timesIn = (column: number): Written[] => rows.flatMap(({ cells }) => parseWritten(cells[column] ?? '') ?? []);
  if (rows.some(({ cells }) => parseWritten(cells[received] ?? '')?.seconds)) return {};
  const dates = timesIn(received);
  if (!dates.some((written) => written.date)) return {};
  const clocks = [...names.keys()].filter((column) => {
    const times = Object.values(columns).includes(column) ? [] : timesIn(column);
    return times.length > rows.length / 2 && times.every((written) => !written.date);
  });
  if (clocks.length === 1) return { received: clocks[0] as number, date };
  if (clocks.length === 0 && (dates.length === 1 || dates.every(({ seconds }) => seconds === null))) return {};
  throw new ImportError(
    `has only dates, or midnights, under ${quoted(names[received] ?? '')}. Name the column of the times with --column received=NAME. ${listing}`,
  );
}

export function describeColumns({ names }: Table, columns: Columns): string {
  const used = ROLES.flatMap((role) =>
    columns[role] === undefined ? [] : `${role}=${quoted(names[columns[role]] ?? '')}`,
  );
  return `Columns used: ${used.join(', ')}. Change one with --column ROLE=NAME.`;
}
