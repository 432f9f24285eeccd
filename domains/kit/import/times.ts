import { DateTime, FixedOffsetZone, IANAZone, type Zone } from 'luxon';
import { sameJson } from '../../../protocol/canonical.ts';
import { DAY_SECONDS, type DateOrder, parseWritten, type Written, type WrittenDate } from './spellings.ts';
import { ImportError, isBlank, quoted } from './table.ts';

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

/** `isDate` says that its column gives only the date, whatever clock it has. */
export interface TimeCell {
  line: number;
  cell: string;
  isDate?: boolean;
}

type Sample = Written & TimeCell;

/** Reads the times of one file, once the file as a whole has shown how they are meant. */
export class Calendar {
  /** What the user should know about how the times were read. */
  readonly notes: string[] = [];
  readonly #order: DateOrder;
  readonly #zone: Zone | null;

  constructor(cells: Iterable<TimeCell>, { dateOrder, timeZone }: TimeOptions) {
    const samples = samplesOf(cells);
    this.#order = dateOrder ?? orderShownBy(samples);
    this.#zone = timeZone === undefined ? null : IANAZone.create(timeZone);
    if (this.#zone?.isValid === false)
      throw new ImportError(`--time-zone: ${quoted(timeZone ?? '')} is not known. Give one like America/Los_Angeles.`);

    const timed = samples.filter(({ seconds, isDate }) => seconds !== null && !isDate);
    const bare = timed.filter((sample) => sample.offsetMinutes === null && !zoneNamedIn(sample));
    if (!this.#zone && bare[0]) {
      const [{ cell, line, zoneName }] = bare as [Sample];
      const other = timed.find((sample) => sample.offsetMinutes !== null || sample.zoneName !== zoneName);
      const lack = zoneName ? 'has a time zone that is not known' : 'has no time zone';
      const problem =
        other &&
        `${quoted(cell)} ${lack}, but ${quoted(other.cell)} on line ${other.line} has ${zoneName ? 'not the same' : 'one'}.`;
      if (problem)
        throw new ImportError(`${problem} Say which is meant, such as --time-zone America/Los_Angeles.`, line);
      this.notes.push('Times have no zone. If the clocks changed between the calls, give --time-zone.');
    }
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
    const zone = this.#zone ?? zoneNamedIn(written) ?? FixedOffsetZone.instance(written.offsetMinutes ?? 0);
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
  #instants(written: Written): number[] {
    const { date, seconds, offsetMinutes } = written;
    const midnight = date?.[this.#order];
    if (midnight === undefined) return [];
    const wall = midnight + (seconds ?? 0);
    const zone = zoneNamedIn(written) ?? this.#zone;
    if (offsetMinutes !== null || !zone) return [wall - (offsetMinutes ?? 0) * 60];
    // Luxon settles a repeated hour by the season in which it runs, which would make an import unrepeatable.
    const offsetAt = (instant: number): number => Math.round(zone.offset(instant * 1000) * 60);
    const [before, after] = [offsetAt(wall - DAY_SECONDS), offsetAt(wall + DAY_SECONDS)];
    const fitting = before === after ? [] : [before, after].filter((offset) => offsetAt(wall - offset) === offset);
    return (fitting.length > 0 ? fitting : [before]).map((offset) => wall - offset);
  }
}

/** The first cell of each date and each way to write a time, since the others can show nothing more. */
function samplesOf(cells: Iterable<TimeCell>): Sample[] {
  const samples = new Map<string, Sample>();
  for (const given of cells) {
    const written = parseWritten(given.cell);
    if (!written) continue;
    const { date, seconds, offsetMinutes, zoneName } = written;
    const daysLater = seconds === null ? null : Math.floor(seconds / DAY_SECONDS);
    const key = [date?.mdy, date?.dmy, date?.ymd, daysLater, offsetMinutes, zoneName, given.isDate].join();
    if (!samples.has(key)) samples.set(key, { ...written, ...given });
  }
  return [...samples.values()];
}

function zoneNamedIn({ zoneName }: Written): Zone | null {
  return zoneName?.includes('/') ? IANAZone.create(zoneName) : null;
}

/** A date shows the order if it is on the calendar in only one. Whether it starts with a year matters once there are two dates. */
function orderShownBy(samples: Sample[]): DateOrder {
  const dated = samples.filter(
    (sample): sample is Sample & { date: WrittenDate } => Object.keys(sample.date ?? {}).length > 0,
  );
  const open = dated.filter(({ date }) => date.mdy !== date.dmy || date.mdy !== date.ymd);
  const dayFirst = open.find(({ date }) => date.dmy !== undefined && date.mdy === undefined);
  const monthFirst = open.find(({ date }) => date.mdy !== undefined && date.dmy === undefined);
  const mayBeYears = open.length > 0 && open.every(({ date }) => date.ymd !== undefined);
  const ask = `Say which with --date-order mdy (month first)${mayBeYears ? ', ymd (year first)' : ''} or dmy (day first).`;
  if (mayBeYears && dated.some(({ date }) => !sameJson(date, dated[0]?.date))) {
    const { cell, line } = open.find(({ date }) => !sameJson(date, open[0]?.date)) ?? (open[0] as Sample);
    throw new ImportError(`${quoted(cell)} is ambiguous: its first number may be a year. ${ask}`, line);
  }
  if (dayFirst && monthFirst) {
    const other = `${quoted(monthFirst.cell)} on line ${monthFirst.line} has the month first`;
    throw new ImportError(`${quoted(dayFirst.cell)} has the day first, but ${other}. ${ask}`, dayFirst.line);
  }
  const unclear = !dayFirst && !monthFirst && open.find(({ date }) => date.mdy !== date.dmy);
  if (unclear) {
    const problem = `${quoted(unclear.cell)} is ambiguous: no date in the file shows whether the day or the month comes first.`;
    throw new ImportError(`${problem} ${ask}`, unclear.line);
  }
  if (dayFirst) return 'dmy';
  return mayBeYears && open[0]?.date.mdy === undefined ? 'ymd' : 'mdy';
}
