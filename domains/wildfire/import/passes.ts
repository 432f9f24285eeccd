import { group } from 'd3-array';
import { Refusal } from '../../../protocol/refusal.ts';
import { colonsFor } from '../../kit/import/clock-column.ts';
import { haveOneDate, withoutDate } from '../../kit/import/filled-date.ts';
import { type DateOrder, parseWritten } from '../../kit/import/spellings.ts';
import { ImportError, quoted, type Skipped } from '../../kit/import/table.ts';
import { Calendar, type TimeCell } from '../../kit/import/times.ts';

/** The detections on the map that have the same date and time, as those were written: their lines, and the cells under them. */
export interface Sighting {
  date: string | undefined;
  time: string | undefined;
  lines: number[];
  cells: number[];
}

export interface PassOptions {
  /** The real time that stands for the first minute. Without it, that of the first detection. */
  start?: string | undefined;
  dateOrder?: DateOrder | undefined;
}

/** What a satellite saw in one minute. */
export interface Pass {
  /** Since 1970, and since the start. */
  minute: number;
  afterMinutes: number;
  /** One for each detection. */
  cells: number[];
}

/** Earliest first. `dates` are those of the whole file, which show whether the day or the month comes first. */
export function passesOf(
  sightings: Sighting[],
  dates: TimeCell[],
  { start, dateOrder }: PassOptions,
  skip: (row: Skipped) => void,
): Pass[] {
  const times = sightings.map(({ time = '' }) => time);
  // FIRMS writes 00:15 as 0015, and a spreadsheet saves that as 15.
  const withColons = colonsFor(times, { mayBeHours: false }) ?? String;
  const hasFilledDate = sightings[0]?.date !== undefined && haveOneDate(times.map(withColons));
  const written = sightings.map(({ date = '1970-01-01', time, lines, cells }) => {
    const cell = time === undefined ? clockIn(date) : withColons(time);
    // A time with an offset of its own may well be on another day than the date in UTC.
    const clock = hasFilledDate && !parseWritten(cell)?.offsetMinutes ? withoutDate(cell) : cell;
    return { date, clock, lines, cells, day: parseWritten(clock)?.date ?? parseWritten(date)?.date };
  });
  const orderMatters = start !== undefined || new Set(written.map(({ day }) => JSON.stringify(day))).size > 1;
  // With one date, any order that makes it a date gives the same gaps.
  const [anyOrder = 'mdy'] = Object.keys(written[0]?.day ?? {}) as DateOrder[];
  const clocks = written.map(({ clock, lines: [line = 1] }) => ({ line, cell: clock }));
  const calendar = calendarOf([...dates, ...clocks], dateOrder, orderMatters ? undefined : anyOrder);
  const timed = written.flatMap(({ date, clock, lines, cells }) => {
    const moment =
      parseWritten(clock)?.date || parseWritten(date)?.date
        ? calendar.received(clock, date)
        : `${quoted(date)} is not a date`;
    if (typeof moment !== 'string') return { minute: Math.floor(moment.seconds / 60), cells };
    for (const line of lines) skip({ line, reason: moment });
    return [];
  });
  const byMinute = [...group(timed, ({ minute }) => minute)].sort(([a], [b]) => a - b);
  const first = start === undefined ? (byMinute[0]?.[0] ?? 0) : startMinute(start);
  return byMinute.map(([minute, seen]) => ({
    minute,
    afterMinutes: minute - first,
    cells: seen.flatMap(({ cells }) => cells),
  }));
}

function calendarOf(dates: TimeCell[], dateOrder: DateOrder | undefined, ifUnclear?: DateOrder): Calendar {
  try {
    return new Calendar(dates, { timeZone: 'UTC', dateOrder });
  } catch (error) {
    if (!ifUnclear || !(error instanceof ImportError)) throw error;
    return calendarOf(dates, ifUnclear);
  }
}

/** Says which of the date and the time of day none of the detections has. */
export function describeMissing(sightings: Sighting[]): string[] {
  const isUndated = sightings.every(
    ({ date, time = '' }) => date === undefined && !(/\D/.test(time) && parseWritten(time)?.date),
  );
  const isUntimed = sightings.every(({ date = '', time }) => time === undefined && !parseWritten(date)?.seconds);
  return [
    ...(isUndated ? ['The file has no column acq_date, so all are taken to be of one day.'] : []),
    ...(isUntimed ? ['The file has no column acq_time, so all of a day are taken to be seen at 00:00.'] : []),
  ];
}

/** Of a file with no column of times. */
function clockIn(date: string): string {
  return typeof parseWritten(date)?.seconds === 'number' ? date : '0:00';
}

function startMinute(start: string): number {
  const moment = /^\d{4}/.test(start) ? new Calendar([], { timeZone: 'UTC' }).received(start, '') : '';
  if (typeof moment !== 'string') return Math.floor(moment.seconds / 60);
  throw new Refusal(
    'invalid',
    `--start: ${quoted(start)} is not a date and a time. Write it like "2025-03-25 02:30", in UTC.`,
  );
}
