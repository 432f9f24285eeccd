import { DateTime, FixedOffsetZone, IANAZone, type Zone } from 'luxon';
import { sameJson } from '../../../protocol/canonical.ts';
import { DAY_SECONDS, parseWritten, type Written } from './spellings.ts';
import { ImportError, isBlank, quoted } from './table.ts';

export const DATE_ORDERS = ['mdy', 'dmy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export interface TimeOptions {
  dateOrder?: DateOrder | undefined;
  timeZone?: string | undefined;
}

export interface Moment {
  /** Since 1970. */
  seconds: number;
  /** The date on the calendar of the given zone or, without one, of the file. */
  day: string;
}

interface Sample extends Written {
  line: number;
  cell: string;
}

/** Reads the times of one file, once the file as a whole has shown how they are meant. */
export class Calendar {
  /** What the user should know about how the times were read. */
  readonly notes: string[] = [];
  readonly #order: DateOrder;
  readonly #zone: Zone | null;

  constructor(cells: { line: number; cell: string }[], { dateOrder, timeZone }: TimeOptions) {
    const samples = cells.flatMap(({ line, cell }) => {
      const written = parseWritten(cell);
      return written ? [{ ...written, line, cell }] : [];
    });
    this.#order = dateOrder ?? orderShownBy(samples);
    this.#zone = timeZone === undefined ? null : IANAZone.create(timeZone);
    if (this.#zone?.isValid === false)
      throw new ImportError(`--time-zone: ${quoted(timeZone ?? '')} is not known. Give one like America/Los_Angeles.`);

    const timed = samples.filter(({ seconds }) => seconds !== null);
    const bare = timed.find(({ offsetMinutes }) => offsetMinutes === null);
    const zoned = timed.find(({ offsetMinutes }) => offsetMinutes !== null);
    if (!this.#zone && bare && zoned) {
      const problem = `${quoted(bare.cell)} has no time zone, but ${quoted(zoned.cell)} on line ${zoned.line} has one.`;
      throw new ImportError(`${problem} Say which is meant, such as --time-zone America/Los_Angeles.`, bare.line);
    }
    if (!this.#zone && bare)
      this.notes.push('Times have no zone. If the clocks changed between the calls, give --time-zone.');
    const late = timed.find(({ seconds }) => (seconds ?? 0) >= DAY_SECONDS);
    if (late) this.notes.push(`Hour 24, as on line ${late.line}, is read as the first hour of the next day.`);
  }

  /** When a call came in, or why that cannot be told. `dateCell` dates a time of day that stands alone. */
  received(cell: string, dateCell: string): Moment | string {
    if (isBlank(cell)) return 'has no time';
    const written = parseWritten(cell);
    if (!written) return `${quoted(cell)} is not a date and a time`;
    if (written.seconds === null) return `${quoted(cell)} has no time of day`;
    const date = written.date ?? parseWritten(dateCell)?.date;
    if (!date) return `${quoted(cell)} has no date; name its column with --column date=NAME`;
    const [seconds] = this.#instants({ ...written, date });
    if (seconds === undefined) return `${quoted(written.date ? cell : dateCell)} is not a date on the calendar`;
    const zone = this.#zone ?? FixedOffsetZone.instance(written.offsetMinutes ?? 0);
    return { seconds, day: DateTime.fromSeconds(seconds, { zone }).toISODate() ?? '' };
  }

  /** The seconds from a call to a later time in its row, or null unless that is within a day. */
  secondsAfter(start: Moment, cell: string): number | null {
    const written = parseWritten(cell);
    if (!written || written.seconds === null) return null;
    const { seconds } = written;
    const date = written.date ?? parseWritten(start.day)?.date ?? null;
    const readings = (written.date ? [0] : [0, DAY_SECONDS]).flatMap((later) =>
      this.#instants({ ...written, date, seconds: seconds + later }),
    );
    const longest = written.date ? DAY_SECONDS : DAY_SECONDS / 2;
    return readings.map((instant) => instant - start.seconds).find((gap) => gap >= 0 && gap <= longest) ?? null;
  }

  /** Earliest first: none for a date that does not exist, and two in the hour that repeats when clocks go back. */
  #instants({ date, seconds, offsetMinutes }: Written): number[] {
    const midnight = date && midnightOf(date, this.#order);
    if (!midnight) return [];
    const wall = midnight.toSeconds() + (seconds ?? 0);
    const zone = this.#zone;
    if (offsetMinutes !== null || !zone) return [wall - (offsetMinutes ?? 0) * 60];
    // Luxon settles a repeated hour by the season in which it runs, which would make an import unrepeatable.
    const offsetAt = (instant: number): number => Math.round(zone.offset(instant * 1000) * 60);
    const [before, after] = [offsetAt(wall - DAY_SECONDS), offsetAt(wall + DAY_SECONDS)];
    const fitting = before === after ? [] : [before, after].filter((offset) => offsetAt(wall - offset) === offset);
    return (fitting.length > 0 ? fitting : [before]).map((offset) => wall - offset);
  }
}

function midnightOf(date: NonNullable<Written['date']>, order: DateOrder): DateTime | null {
  const readings = { mdy: date, dmy: { ...date, month: date.day, day: date.month }, ymd: date.yearFirst };
  const meant = date.eitherOrder ? readings[order] : date;
  const midnight = meant && DateTime.utc(meant.year, meant.month, meant.day);
  return midnight?.isValid ? midnight : null;
}

/** Only a number over 12 shows which comes first. Whether that is a day or a year matters once there are two dates. */
function orderShownBy(samples: Sample[]): DateOrder {
  const sampleWhere = (holds: (first: number, second: number) => boolean): Sample | undefined =>
    samples.find(({ date }) => date?.eitherOrder && holds(date.month, date.day));
  const dayFirst = sampleWhere((first, second) => first > 12 && first <= 31 && second <= 12);
  const monthFirst = sampleWhere((first, second) => second > 12 && second <= 31 && first <= 12);
  const open = samples.flatMap(({ date, ...sample }) => (date?.eitherOrder ? { ...sample, date } : []));
  const mayBeYears = open.every(({ date }) => midnightOf(date, 'ymd'));
  const ask = `Say which with --date-order mdy (month first)${mayBeYears ? ', ymd (year first)' : ''} or dmy (day first).`;
  const another = mayBeYears && open.find(({ date }) => !sameJson(date, open[0]?.date));
  if (another)
    throw new ImportError(`${quoted(another.cell)} is ambiguous: its first number may be a year. ${ask}`, another.line);
  if (dayFirst && monthFirst) {
    const other = `${quoted(monthFirst.cell)} on line ${monthFirst.line} has the month first`;
    throw new ImportError(`${quoted(dayFirst.cell)} has the day first, but ${other}. ${ask}`, dayFirst.line);
  }
  const unclear = !dayFirst && !monthFirst && sampleWhere((first, second) => first !== second);
  if (unclear) {
    const problem = `${quoted(unclear.cell)} is ambiguous: no date in the file shows whether the day or the month comes first.`;
    throw new ImportError(`${problem} ${ask}`, unclear.line);
  }
  return dayFirst ? 'dmy' : 'mdy';
}
