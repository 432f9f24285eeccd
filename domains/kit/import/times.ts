import { DateTime, FixedOffsetZone, IANAZone, type Zone } from 'luxon';
import { orderShownBy } from './date-order.ts';
import {
  DAY_SECONDS,
  type DateOrder,
  isPlaceholder,
  parseWritten,
  type Written,
  type WrittenDate,
} from './spellings.ts';
import { ImportError, isBlank, quoted } from './table.ts';

export interface TimeOptions {
  dateOrder?: DateOrder | undefined;
  timeZone?: string | undefined;
  /** The only date that the caller keeps. */
  day?: string | undefined;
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

/** Digits that are run together fit many forms, so they are believed only if they give a recent year. */
const YEARS = { first: 1900, firstOfDigits: 1990, last: 2099 } as const;
/** As a Unix time, such a yyMMddHHmm lies after 2032. */
const SHORT_STAMP = /^[23]\d(0[1-9]|1[0-2])[0-3]\d[0-2]\d[0-5]\d$/;
const HOUR_SECONDS = 3600;

/** Reads the times of one file, once the file as a whole has shown how they are meant. */
export class Calendar {
  /** What the user should know about how the times were read. */
  readonly notes: string[] = [];
  readonly #order: DateOrder;
  readonly #zone: Zone | null;
  readonly #picksDay: boolean;

  constructor(cells: Iterable<TimeCell>, { dateOrder, timeZone, day }: TimeOptions) {
    const samples = samplesOf(cells);
    const dated = samples.flatMap(({ date, line, cell }) =>
      date && Object.keys(date).length > 0 && !isPlaceholder(date) ? { date, line, cell } : [],
    );
    this.#picksDay = day !== undefined;
    const shown = dateOrder
      ? { order: dateOrder, notes: [] }
      : orderShownBy(dated, this.#picksDay || timeZone !== undefined);
    this.#order = shown.order;
    this.notes.push(...shown.notes);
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
    const hint = /^\d\d?([.,]\d+)?$/.test(cell) ? ': it may be a number of hours, so write times like 17:40' : '';
    if (!written) return `${quoted(cell)} is not a date and a time${hint}`;
    if (written.seconds === null) return `${quoted(cell)} has no time of day`;
    const date = written.date ?? this.#dateIn(dateCell, written.seconds);
    if (!date) return `${quoted(cell)} has no date; name its column with --column date=NAME`;
    const dating = written.date ? cell : dateCell;
    const [seconds] = this.#instants({ ...written, date });
    if (seconds === undefined) return `${quoted(dating)} is not a date on the calendar`;
    const zone = this.#zone ?? zoneNamedIn(written) ?? FixedOffsetZone.instance(written.offsetMinutes ?? 0);
    const time = DateTime.fromSeconds(seconds, { zone });
    const first = /^\d{5}/.test(dating) ? YEARS.firstOfDigits : YEARS.first;
    if (time.year < first || time.year > YEARS.last || SHORT_STAMP.test(dating))
      return `${quoted(dating)} would be in the year ${time.year}; write dates like 2025-03-04`;
    return { seconds, day: time.toISODate() ?? '' };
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
    // Some systems write 00:00 for a time that was never set.
    const longest = written.date ? DAY_SECONDS : seconds === 0 ? HOUR_SECONDS : DAY_SECONDS / 2;
    return readings.map((instant) => instant - start.seconds).find((gap) => gap >= 0 && gap <= longest) ?? null;
  }

  /** The date for a time of day. A map server writes a local midnight in UTC, which east of Greenwich is on the day before. */
  #dateIn(cell: string, clockSeconds: number): WrittenDate | null | undefined {
    const written = parseWritten(cell);
    if (!written?.seconds || written.offsetMinutes !== 0 || Math.abs(written.seconds - clockSeconds) < 60)
      return written?.date;
    const [instant] = this.#instants(written);
    if (instant !== undefined && this.#zone) {
      const local = DateTime.fromSeconds(instant, { zone: this.#zone });
      const isLocal = [0, Math.floor(clockSeconds / 60)].includes(local.hour * 60 + local.minute);
      return isLocal ? parseWritten(local.toISODate() ?? '')?.date : written.date;
    }
    if (this.#picksDay && written.seconds > DAY_SECONDS / 2)
      throw new ImportError(`${quoted(cell)} is in UTC, so --day needs the zone, such as --time-zone Europe/Berlin.`);
    return written.date;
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
