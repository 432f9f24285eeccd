import { group } from 'd3-array';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Place } from '../../kit/geometry.ts';
import { parseWritten } from '../../kit/import/spellings.ts';
import { isBlank, quoted, type Skipped } from '../../kit/import/table.ts';
import { Calendar, type DateOrder } from '../../kit/import/times.ts';

/** `date` and `time` are as they were written. A file with no such column gives none. */
export interface Detection extends Place {
  line: number;
  date: string | undefined;
  time: string | undefined;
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
  places: Place[];
}

/** Earliest first. `dates` are all those of the file, which show whether the day or the month comes first. */
export function passesOf(
  detections: Detection[],
  dates: { line: number; cell: string }[],
  { start, dateOrder }: PassOptions,
): { passes: Pass[]; skipped: Skipped[] } {
  const orderMatters = start !== undefined || new Set(detections.map(({ date }) => date)).size > 1;
  const calendar = new Calendar(dates, {
    timeZone: 'UTC',
    dateOrder: dateOrder ?? (orderMatters ? undefined : anyOrder(detections)),
  });
  const skipped: Skipped[] = [];
  const timed = detections.flatMap(({ line, date = '1970-01-01', time, lat, lon }) => {
    const moment = calendar.received(clockIn(time, date), date);
    if (typeof moment !== 'string') return { minute: Math.floor(moment.seconds / 60), lat, lon };
    skipped.push({ line, reason: `${quoted(`${date} ${time ?? ''}`.trim())} is not a date and a time` });
    return [];
  });
  const byMinute = [...group(timed, ({ minute }) => minute)].sort(([a], [b]) => a - b);
  const first = start === undefined ? (byMinute[0]?.[0] ?? 0) : startMinute(start);
  return { passes: byMinute.map(([minute, places]) => ({ minute, afterMinutes: minute - first, places })), skipped };
}

/** With one date, any order that makes it a date gives the same gaps. */
function anyOrder([first]: Detection[]): DateOrder {
  return (parseWritten(first?.date ?? '')?.date?.month ?? 0) > 12 ? 'dmy' : 'mdy';
}

/** FIRMS writes 02:28 as 0228, and a spreadsheet saves that as 228, or 1840 as 1,840. */
function clockIn(time: string | undefined, date: string): string {
  if (time === undefined) return typeof parseWritten(date)?.seconds === 'number' ? date : '0:00';
  const ungrouped = time.replace(/^([12])[,.'\s](\d{3})$/, '$1$2');
  const digits = isBlank(time) ? undefined : /^(\d{1,4})([.,]0)?$/.exec(ungrouped)?.[1]?.padStart(4, '0');
  return digits ? `${digits.slice(0, 2)}:${digits.slice(2)}` : time;
}

function startMinute(start: string): number {
  const moment = /^\d{4}/.test(start) ? new Calendar([], { timeZone: 'UTC' }).received(start, '') : '';
  if (typeof moment !== 'string') return Math.floor(moment.seconds / 60);
  throw new Refusal(
    'invalid',
    `--start: ${quoted(start)} is not a date and a time. Write it like "2025-03-25 02:30", in UTC.`,
  );
}
