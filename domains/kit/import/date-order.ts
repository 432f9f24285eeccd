import { extent } from 'd3-array';
import { sameJson } from '../../../protocol/canonical.ts';
import { DAY_SECONDS, type DateOrder, type WrittenDate } from './spellings.ts';
import { ImportError, quoted } from './table.ts';

export interface DatedCell {
  line: number;
  cell: string;
  date: WrittenDate;
}

/** Days that are taken for years put neighbouring dates at least this far apart. */
const YEAR_APART_SECONDS = 300 * DAY_SECONDS;

/**
 * A date shows the order if it is on the calendar in only one. Whether it starts with a year changes no gap while there is one
 * date, so then that is asked only if `yearMatters`, and otherwise noted.
 */
export function orderShownBy(dated: DatedCell[], yearMatters: boolean): { order: DateOrder; notes: string[] } {
  const open = dated.filter((cell) => !isSure(cell));
  const dayFirst = open.find(({ date }) => date.dmy !== undefined && date.mdy === undefined);
  const monthFirst = open.find(({ date }) => date.mdy !== undefined && date.dmy === undefined);
  const years = mayStartWithYears(dated);
  const ask = `Say which with --date-order mdy (month first)${years.length > 0 ? ', ymd (year first)' : ''} or dmy (day first).`;
  const mayBeYear = ({ cell }: DatedCell): string => `${quoted(cell)} is ambiguous: its first number may be a year.`;
  const twofold = years.find(({ date }) => new Set(Object.values(date)).size > 1);
  const hasGaps = dated.some(({ date }) => !sameJson(date, dated[0]?.date));
  const asked = hasGaps
    ? (years.find(({ date }) => !sameJson(date, years[0]?.date)) ?? years[0])
    : yearMatters && twofold;
  if (asked) throw new ImportError(`${mayBeYear(asked)} ${ask}`, asked.line);
  if (dayFirst && monthFirst) {
    const other = `${quoted(monthFirst.cell)} on line ${monthFirst.line} has the month first`;
    throw new ImportError(`${quoted(dayFirst.cell)} has the day first, but ${other}. ${ask}`, dayFirst.line);
  }
  const unclear = !dayFirst && !monthFirst && open.find(({ date }) => date.mdy !== date.dmy);
  if (unclear) {
    const problem = `${quoted(unclear.cell)} is ambiguous: no date in the file shows whether the day or the month comes first.`;
    throw new ImportError(`${problem} ${ask}`, unclear.line);
  }
  return {
    order: dayFirst ? 'dmy' : years[0] && years[0].date.mdy === undefined ? 'ymd' : 'mdy',
    notes: twofold ? [`${mayBeYear(twofold)} It is read with the year last, unless you give --date-order ymd.`] : [],
  };
}

function isSure({ date }: DatedCell): boolean {
  return date.mdy === date.dmy && date.mdy === date.ymd;
}

/**
 * The dates that fit a leading year, if the file may be meant so. One that does not fit may be a typo, and so rules that out
 * only if the dates lie close together without it. A date that the file also writes in full is not in doubt.
 */
function mayStartWithYears(dated: DatedCell[]): DatedCell[] {
  const sure = new Set(dated.filter(isSure).map(({ date }) => date.mdy));
  const open = dated.filter(({ date }) => !sure.has(date.mdy) && !sure.has(date.dmy));
  const fitting = open.filter(({ date }) => date.ymd !== undefined);
  const isClose = (order: DateOrder): boolean => {
    const [first, last] = extent(open, ({ date }) => date[order]);
    return first !== undefined && last - first < YEAR_APART_SECONDS;
  };
  const isRuledOut =
    fitting.length < open.length / 2 || (fitting.length < open.length && (isClose('mdy') || isClose('dmy')));
  return isRuledOut ? [] : fitting;
}
