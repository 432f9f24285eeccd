export interface Day {
  year: number;
  month: number;
  day: number;
}

/** A time as it is written, before the order of day and month or the zone is known. */
export interface Written {
  /**
   * Null for a time of day alone. With `eitherOrder`, `month` is merely the first number and `day` the second.
   * `yearFirst` is what it says if it starts with a year of two digits.
   */
  date: (Day & { eitherOrder: boolean; yearFirst?: Day }) | null;
  /** Since the date's midnight, or null for a date alone. Hour 24 runs into the next day. */
  seconds: number | null;
  offsetMinutes: number | null;
}

export const DAY_SECONDS = 86_400;
const LONGEST = 80;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
/** Where a spreadsheet's count of days stands on 1 January 1970. */
const SERIAL_EPOCH_DAYS = 25_569;

const CLOCK =
  /(?:^|[ ,t:]+|,? at )(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\.?)? ?(z|utc|gmt)? ?(?:([-+])(\d\d):?(\d\d)?)?$/;

const DOTTED_CLOCK = /^(.+?)(?:,? at |,? |t)(\d{1,2})[.h](\d\d)(?:\.(\d\d))?((?: ?[-+a-z].*)?)$/;

export function parseWritten(cell: string): Written | null {
  if (cell.length > LONGEST) return null;
  const text = withColons(cell.toLowerCase().replace(/\s+/g, ' '));
  if (/^(\d{5}([.,]\d+)?|\d{10}|\d{13})$/.test(text)) return counted(Number(text.replace(',', '.')));
  const clock = CLOCK.exec(text);
  const dateText = text.slice(0, clock?.index);
  const date = dateIn(dateText);
  if (!clock) return date && { date, seconds: null, offsetMinutes: null };
  if (!date && dateText !== '') return null;

  const [, hours, minutes, seconds = '0', half, universal, sign, offsetHours, offsetRest = '0'] = clock;
  if (Number(hours) > (half ? 12 : 24) || Number(minutes) > 59 || Number(seconds) > 59) return null;
  if (Number(offsetHours) > 14 || Number(offsetRest) > 59) return null;
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const offset = (sign === '-' ? -1 : 1) * (Number(offsetHours ?? 0) * 60 + Number(offsetRest));
  return {
    // A spreadsheet puts a time of day alone on the first day of its calendar.
    date: date && date.year > 1900 ? date : null,
    seconds: hour * 3600 + Number(minutes) * 60 + Number(seconds),
    offsetMinutes: sign || universal ? offset : null,
  };
}

/** 17.40 is a time of day only after a date. Alone, it might be a number of hours or days. */
function withColons(text: string): string {
  const [, date = '', hours, minutes, seconds = '00', rest] = DOTTED_CLOCK.exec(text) ?? [];
  return dateIn(date) ? `${date} ${hours}:${minutes}:${seconds}${rest}` : text;
}

/** A spreadsheet's days since 1900, or seconds or milliseconds since 1970. Their sizes tell them apart. */
function counted(count: number): Written {
  const serial = count < 1e5;
  const total = Math.round(serial ? (count - SERIAL_EPOCH_DAYS) * DAY_SECONDS : count / (count < 1e10 ? 1 : 1000));
  const at = new Date(total * 1000);
  return {
    date: { year: at.getUTCFullYear(), month: at.getUTCMonth() + 1, day: at.getUTCDate(), eitherOrder: false },
    seconds: serial && Number.isInteger(count) ? null : ((total % DAY_SECONDS) + DAY_SECONDS) % DAY_SECONDS,
    offsetMinutes: serial ? null : 0,
  };
}

function dateIn(text: string): Written['date'] {
  const parts = text
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /, '')
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
    .replace(/(?<=\d)(st|nd|rd|th)\b/, '')
    .split(/[-/., ]+/)
    .filter((part) => part !== '');
  const named = parts.map((part) => (/^[a-z]+$/.test(part) ? MONTHS.indexOf(part.slice(0, 3)) + 1 : 0)).find(Boolean);
  const numbers = parts.filter((part) => /^(\d{1,2}|\d{4})$/.test(part));
  if (parts.length !== 3 || numbers.length !== (named ? 2 : 3)) return null;

  const [first = 0, second = 0, third = 0] = numbers.map(Number);
  const mayStartWithYear = !named && numbers[0]?.length === 2 && third < 100;
  const startsWithYear = numbers[0]?.length === 4;
  const year = wholeYear(Number(startsWithYear ? numbers.shift() : numbers.pop()));
  const [month = 0, day = 0] = [...(named ? [named] : []), ...numbers.map(Number)];
  return {
    ...{ year, month, day, eitherOrder: !named && !startsWithYear },
    ...(mayStartWithYear && { yearFirst: { year: wholeYear(first), month: second, day: third } }),
  };
}

function wholeYear(written: number): number {
  return written >= 100 ? written : written + (written < 70 ? 2000 : 1900);
}
