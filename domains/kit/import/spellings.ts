import { LRUCache } from 'lru-cache';
import { DateTime, FixedOffsetZone, IANAZone, type TokenParser } from 'luxon';

// Luxon reads every date, clock and offset. This file lists the spellings that exports use, and finds where in a cell each
// part stands.

export const DATE_ORDERS = ['mdy', 'dmy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** Its midnight, in seconds since 1970, for each order in which it is on the calendar. A date that shows its order has one for all. */
export type WrittenDate = Partial<Record<DateOrder, number>>;

/** A time as it is written, before the order of day and month or the zone is known. */
export interface Written {
  /** Null for a time of day alone. */
  date: WrittenDate | null;
  /** Since the date's midnight, or null for a date alone. Hour 24 runs into the next day. */
  seconds: number | null;
  offsetMinutes: number | null;
  /** A zone that is given by name, such as Europe/Paris, or by an abbreviation that has no one meaning, such as IST. */
  zoneName?: string;
  /** It was written with a date that stands for none, such as 1900-01-01. */
  hasPlaceholder?: boolean;
}

export const DAY_SECONDS = 86_400;
const LONGEST = 80;

/** In these, a space stands for any punctuation. */
const NUMERIC_DATES = { mdy: 'M d yy', dmy: 'd M yy', ymd: 'yy M d' } as const;
const YEAR_FIRST_DATES = ['yyyy M d', 'yyyyMMdd', 'yyyyooo'];
const NAMED_DATES = ['MMM', 'MMMM'].flatMap((month) => [`d ${month} yy`, `${month} d yy`, `yyyy ${month} d`]);
const SHORT_NAMED_DATES = ['yy MMM d', 'yy MMMM d'];
/** British English is there for "Sept". */
const LANGUAGES = ['en-US', 'en-GB', 'de', 'es', 'fr', 'it', 'nl', 'pt'];
const CLOCKS = ['H m s', 'H m', 'H m s u', 'h m s a', 'h m a', 'h m s u a', 'h a', 'HHmmss', 'HHmm'];

/** Weekdays, and the words and signs that join a date's parts. */
const FILLER =
  /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th|er)\b|(?<!\p{L})(at|of|de|del|um|uhr|om|klo?|alle|ore|às?|a las?|t|h|hrs?)(?!\p{L})|[@年月日년월일]/gu;
const HALF = String.raw`(?: ?[ap](?:\.? ?m)?\b\.?)`;
const ZONE = String.raw`(?:(?: ?(?:utc|gmt|z\b))?(?: ?[-+]\d{1,2}(?::?\d\d)?(?![-/.\d]))?(?: ?\[?[a-z]+(?:/[a-z_-]+)+\]?| utc| [a-z]{1,4}t\b(?! \d{1,2}\b))?)`;
/** A clock with colons may stand anywhere. Any other must follow the date, since 17.40 or 1740 alone may be any number. */
const CLOCK_PLACES = [
  new RegExp(String.raw`(?<!\d)(\d{1,2}:\d\d?(?::\d\d?(?:[.,:]\d{1,9})?)?${HALF}?)(${ZONE})`),
  new RegExp(
    String.raw`(?<=[ t_]|^\d{8})((?:\d{1,2}(?:[-.,h]\d\d){1,2}(?:\.\d{3,9})?|\d{6}|\d{4})${HALF}?|\d{1,2}${HALF})(${ZONE})(?: uhr| hrs?)?$`,
  ),
];
/** Where spreadsheets and databases put a time of day that has no date. */
const PLACEHOLDER_DATES = ['1899-12-30', '1899-12-31', '1900-01-01', '1904-01-01', '1970-01-01'].map((day) =>
  DateTime.fromISO(day, { zone: 'utc' }).toSeconds(),
);

export function parseWritten(cell: string): Written | null {
  if (cell.length > LONGEST) return null;
  const text = cell
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('−', '-')
    .replace(/(?<=:\d\d(?: ?[ap]m)?) \(([ecmp][sd]t|utc|gmt)\)$/, ' $1')
    .replace(/^'| \([^)]*\)$/g, '')
    .replace(/\s+/g, ' ');
  if (/^(\d{5}([.,]\d+)?|\d{10}(\.\d+)?|\d{13})$/.test(text)) return counted(Number(text.replace(',', '.')));
  for (const place of CLOCK_PLACES) {
    const written = withClockAt(place, text);
    if (written) return written;
  }
  const date = dateIn(text);
  return date && { date, seconds: null, offsetMinutes: null };
}

function withClockAt(place: RegExp, text: string): Written | null {
  const [whole, clock = '', zone = ''] = place.exec(text) ?? [];
  if (whole === undefined) return null;
  const rest = text.replace(place, ' ');
  const isAlone = place === CLOCK_PLACES[0] && /^(uhr|hrs?|h)?$/.test(rest.trim());
  // A spreadsheet writes the day before its first as day 0.
  const isDayZero = /^(1\/0\/1900|00[./]01[./]1900|1900-01-00) *$/.test(rest);
  const date = dateIn(rest);
  const seconds = date || isAlone || isDayZero ? secondsIn(clock) : null;
  const zoned = seconds === null ? null : zoneIn(zone.trim());
  if (!zoned) return null;
  const hasPlaceholder = isDayZero || isPlaceholder(date);
  return { date: hasPlaceholder ? null : date, seconds, ...zoned, hasPlaceholder };
}

export function isPlaceholder(date: WrittenDate | null): boolean {
  return Object.values(date ?? {}).some((midnight) => PLACEHOLDER_DATES.includes(midnight));
}

/** A spreadsheet's days since 1900, or seconds or milliseconds since 1970. Their sizes tell them apart. */
function counted(count: number): Written {
  const isSerial = count < 1e5;
  const total = Math.round(
    isSerial ? (PLACEHOLDER_DATES[0] ?? 0) + count * DAY_SECONDS : count / (count < 1e10 ? 1 : 1000),
  );
  const midnight = Math.floor(total / DAY_SECONDS) * DAY_SECONDS;
  return {
    date: inAnyOrder(midnight),
    seconds: isSerial && Number.isInteger(count) ? null : total - midnight,
    offsetMinutes: isSerial ? null : 0,
  };
}

function inAnyOrder(midnight: number): WrittenDate {
  return { mdy: midnight, dmy: midnight, ymd: midnight };
}

/** Null if it does not look like a date, and empty if it only looks like one, as 30 February does. */
const dateIn = remembered((written: string): WrittenDate | null => {
  const text = partsOf(written.trim().replace(FILLER, ' '));
  if (/^\d\d? \d\d? (\d\d?|\d{4})$/.test(text)) {
    const readings = DATE_ORDERS.map((order) => [order, read(text, [NUMERIC_DATES[order]])?.toSeconds()]);
    return Object.fromEntries(readings.filter(([, midnight]) => midnight !== undefined));
  }
  const isYearFirst = /^\d{4}( \d\d? \d\d?|\d{3,4})$/.test(text);
  const isNamed = /^(\d+ \p{L}{3,10}|\p{L}{3,10} \d\d?) (\d\d?|\d{4})$/u.test(text);
  if (/^\d\d \p{L}{3,10} \d\d?$/u.test(text)) {
    const [dayFirst, ymd] = [NAMED_DATES, SHORT_NAMED_DATES].map((formats) => readNamed(text, formats)?.toSeconds());
    if (dayFirst === undefined) return ymd === undefined ? null : { ymd };
    return { mdy: dayFirst, dmy: dayFirst, ...(ymd !== undefined && { ymd }) };
  }
  const date = (isYearFirst && read(text, YEAR_FIRST_DATES)) || (isNamed && readNamed(text, NAMED_DATES));
  if (date) return inAnyOrder(date.toSeconds());
  return isYearFirst && text.includes(' ') ? {} : null;
});

function readNamed(text: string, formats: string[]): DateTime | undefined {
  const month = /\p{L}+/u.exec(text)?.[0] ?? '';
  const language = languageOf(month);
  return language === null ? undefined : read(text, formats, language);
}

const languageOf = remembered((month: string) => LANGUAGES.find((one) => read(month, ['MMM', 'MMMM'], one)) ?? null);

const secondsIn = remembered((written: string): number | null => {
  const text = partsOf(written.replace(/([ap])[. m]*/, '$1m').replace('h', ' '));
  // Luxon has no hour 24 but at midnight itself, and takes 17:40 AM for 17:40.
  const isLate = /^24 \d[\d ]*$/.test(text);
  const clock = read(isLate ? text.replace('24', '0') : text, CLOCKS);
  if (!clock || (clock.hour >= 12 && text.endsWith('am'))) return null;
  return (isLate ? DAY_SECONDS : 0) + clock.hour * 3600 + clock.minute * 60 + clock.second;
});

const zoneIn = remembered((text: string): Pick<Written, 'offsetMinutes' | 'zoneName'> | null => {
  const [, isUniversal, hours = '', minutes, name] =
    /^(utc|gmt|z\b)? ?(?:([-+]\d\d?):?(\d\d)?(?!\d))? ?\[?([a-z][^\]]*)?/.exec(text) ?? [];
  if (hours || isUniversal) {
    const offsetMinutes = FixedOffsetZone.parseSpecifier(`utc${hours}${minutes ? `:${minutes}` : ''}`).offset(0);
    return Math.abs(offsetMinutes) <= 14 * 60 && Number(minutes ?? 0) < 60 ? { offsetMinutes } : null;
  }
  if (name === undefined) return { offsetMinutes: null };
  if (name.includes('/')) return IANAZone.isValidZone(name) ? { offsetMinutes: null, zoneName: name } : null;
  // The standard for mail gives those of the United States a meaning.
  const mailed = DateTime.fromRFC2822(`1 Jan 2000 00:00 ${name.toUpperCase()}`, { setZone: true });
  return mailed.isValid ? { offsetMinutes: mailed.offset } : { offsetMinutes: null, zoneName: name };
});

/** Its numbers and words, with one space between them. Anything but punctuation stays, and so fits no format. */
function partsOf(text: string): string {
  return text.replace(/[-/.,:_ ]+|(?<=\d)(?=\p{L})|(?<=\p{L})(?=\d)/gu, ' ').trim();
}

const parsers = new Map<string, TokenParser>();

/** By the first format that fits. */
function read(text: string, formats: string[], locale = 'en-US'): DateTime | undefined {
  const spaces = text.split(' ').length;
  for (const format of formats.filter((one) => one.split(' ').length === spaces)) {
    const parser = parsers.get(locale + format) ?? DateTime.buildFormatParser(format, { locale });
    parsers.set(locale + format, parser);
    const time = DateTime.fromFormatParser(text, parser, { locale, zone: 'utc' });
    if (time.isValid) return time;
  }
  return undefined;
}

/** A file repeats its dates and clocks thousands of times. */
function remembered<Result>(parse: (text: string) => Result): (text: string) => Result {
  const known = new LRUCache<string, { result: Result }>({
    max: 100_000,
    memoMethod: (text) => ({ result: parse(text) }),
  });
  return (text) => known.memo(text).result;
}
