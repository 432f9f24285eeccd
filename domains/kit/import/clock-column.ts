import { DateTime } from 'luxon';
import { DAY_SECONDS } from './spellings.ts';
import { isBlank } from './table.ts';

/** Writes a cell of its column with colons. A cell that is no such clock stays as it is. */
export type WithColons = (cell: string) => string;

/**
 * How a column of times of day that are written without colons is meant: 1740, 174052, 17.40, or a spreadsheet's share of a
 * day. Only the whole column can show that, since 17.25 may be a number of hours, and 915 is 09:15 beside 1740 but 00:09:15
 * beside 174052. Null if it holds no such clocks, or if its numbers may mean something else.
 */
export function colonsFor(cells: Iterable<string>, { mayBeHours = true } = {}): WithColons | null {
  const numbers = [...cells].map(plain).filter((cell) => !isBlank(cell) && /^\d[\d.,h]*( ?[ap]\.?m\.?)?$/.test(cell));
  const all = (form: RegExp): boolean => numbers.length > 0 && numbers.every((number) => form.test(number));
  const some = (form: RegExp): boolean => numbers.some((number) => form.test(number));

  if (all(/^0([.,]\d+)?$/) && some(/^0[.,](\d|\d{3,}|[6-9]\d)$/)) return rewriting(/^0([.,]\d+)?$/, shareOfDay);
  if (all(/^\d\d?([.,h][0-5]\d){1,2}( ?[ap].*)?$/))
    return rewriting(/^\d\d?[.,h]\d\d/, (cell) => cell.replace(/[.,h](?=\d)/g, ':'));
  // A spreadsheet saves 17.40 as 17.4, and 9.00 as 9. Halves and quarters alone are more likely hours.
  if (all(/^\d\d?([.,][0-5]\d?)?$/) && some(/[.,](?!25|50)\d\d$/))
    return rewriting(/^\d\d?([.,]\d\d?)?$/, (cell) => Number(cell.replace(',', '.')).toFixed(2).replace('.', ':'));
  if (all(/^\d\d? ?[ap]/)) return rewriting(/^\d\d? ?[ap]/, (cell) => cell.replace(/^\d+/, '$&:00'));
  // Whole numbers of one or two digits alone are more likely hours than the minutes after midnight.
  if (some(/^\d{3,6}$/) || (!mayBeHours && some(/^\d+$/) && !some(/[.,]/))) {
    const digits = numbers.filter((number) => /^\d{5,6}$/.test(number)).length > numbers.length / 2 ? 6 : 4;
    return rewriting(new RegExp(`^\\d{1,${digits}}$`), (cell) =>
      cell.padStart(digits, '0').replace(/\d\d(?=\d)/g, '$&:'),
    );
  }
  return null;
}

/** Without what a spreadsheet adds to a whole number: 1840 becomes 1,840 or 1840.0. */
function plain(cell: string): string {
  const text = cell.normalize('NFKC').toLowerCase();
  return text.replace(/^([1-9]\d{0,2})[,.'’\s](\d{3})$/, '$1$2').replace(/^(\d{3,6})[.,]0+$|^(\d\d?)[.,]0$/, '$1$2');
}

function rewriting(form: RegExp, rewrite: WithColons): WithColons {
  return (cell) => (form.test(plain(cell)) ? rewrite(plain(cell)) : cell);
}

function shareOfDay(cell: string): string {
  const seconds = Math.min(Math.round(Number(cell.replace(',', '.')) * DAY_SECONDS), DAY_SECONDS - 1);
  return DateTime.fromSeconds(seconds, { zone: 'utc' }).toISOTime({ includeOffset: false }) ?? cell;
}
