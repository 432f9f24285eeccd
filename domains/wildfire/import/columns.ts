import { keyOf, quoted } from '../../kit/import/table.ts';

/**
 * By `keyOf` the name, and an earlier pattern wins. NOAA's files have YearDay, and the monthly ones of MODIS have YYYYMMDD,
 * HHMM and conf.
 */
const NAMES = {
  lat: [/^(lat(itude)?(deg(rees)?)?|y)$/],
  lon: [/^((lon|long|lng|longitude)(deg(rees)?)?|x)$/],
  confidence: [/^conf(idence)?(level|class|pct|percent)?$/],
  date: [
    /^acq(uisition)?(date(time)?|timestamp)(utc|gmt)?$/,
    /^acq(uisition)?(date|timestamp)/,
    /^((detection)?(date(time)?|timestamp)(utc|gmt)?|yearday|yyyymmdd)$/,
    /^((detection)?date|datum|fecha|data$)/,
  ],
  time: [
    /^acq(uisition)?time(utc|gmt)?$/,
    /^acq(uisition)?time(?!stamp|zone)/,
    /^((detection)?time(utc|gmt)?|hhmm)$/,
    /^((detection|utc|gmt|local)?time(?!stamp|zone)|hhmm|hora|heure|uhrzeit|zeit$|tijd$)/,
  ],
  half: [/^(ampm|meridiem)$/],
};

type Role = keyof typeof NAMES;

/** The columns that fit, best first. Of equals the longest name wins: a map program adds X and Y, which may be in metres. */
function fitting(names: string[], role: Role): string[] {
  const ranked = NAMES[role].flatMap((pattern) =>
    names.filter((name) => pattern.test(keyOf(name))).sort((a, b) => b.length - a.length),
  );
  return [...new Set(ranked)];
}

/** Whether it fits as a whole, and not only by its start. */
function isKnown(name: string, role: Role): boolean {
  return NAMES[role].some((pattern) => pattern.source.endsWith('$') && pattern.test(keyOf(name)));
}

export function isHeader(names: string[]): boolean {
  return fitting(names, 'lat').length > 0 && fitting(names, 'lon').length > 0;
}

/** A role that has no column gets -1. The note names the columns of the date and the time, if there was a choice or a guess. */
export function findColumns(names: string[]): Record<Role, number> & { notes: string[] } {
  const dates = fitting(names, 'date');
  const hasOwnClock = /time/i.test(dates[0] ?? '');
  const times = fitting(names, 'time').filter((name) => !hasOwnClock || isKnown(name, 'time'));
  const isPlain = (found: string[], role: Role): boolean =>
    found.length < 2 && found.every((name) => isKnown(name, role));
  const used = [...dates.slice(0, 1), ...times.slice(0, 1)].map(quoted).join(' and ');
  const first = ([name]: string[]): number => (name === undefined ? -1 : names.indexOf(name));
  return {
    ...{ lat: first(fitting(names, 'lat')), lon: first(fitting(names, 'lon')) },
    ...{ date: first(dates), time: first(times), half: first(fitting(names, 'half')) },
    confidence: first(fitting(names, 'confidence')),
    notes:
      isPlain(dates, 'date') && isPlain(times, 'time')
        ? []
        : [`Times are read from ${used}, as UTC. To use other columns, name them acq_date and acq_time.`],
  };
}
