import { group } from 'd3-array';
import { Refusal } from '../../../protocol/refusal.ts';
import { colonsFor } from '../../kit/import/clock-column.ts';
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
  const days = new Set(sightings.map(({ date = '' }) => JSON.stringify(parseWritten(date)?.date)));
  const orderMatters = start !== undefined || days.size > 1;
  const calendar = calendarOf(dates, dateOrder, orderMatters ? undefined : anyOrder(sightings));
  const times = sightings.map(({ time = '' }) => time);
  // FIRMS writes 00:15 as 0015, and a spreadsheet saves that as 15.
  const withColons = colonsFor(times, { mayBeHours: false }) ?? String;
  const timed = sightings.flatMap(({ date = '1970-01-01', time, lines, cells }) => {
    const moment = calendar.received(time === undefined ? clockIn(date) : withColons(time), date);
    if (typeof moment !== 'string') return { minute: Math.floor(moment.seconds / 60), cells };
    const reason = `${quoted(`${date} ${time ?? ''}`.trim())} is not a date and a time`;
    for (const line of lines) skip({ line, reason });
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

/** With one date, any order that makes it a date gives the same gaps. */
function anyOrder([first]: Sighting[]): DateOrder {
  return (Object.keys(parseWritten(first?.date ?? '')?.date ?? {})[0] as DateOrder | undefined) ?? 'mdy';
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
