import { Duration, FixedOffsetZone } from 'luxon';
import { sameJson } from '../../../protocol/canonical.ts';
import { parseWritten, type WrittenDate } from './spellings.ts';

/** Whether a column's times all have the same date, as when a program fills in today's for times of day. */
export function haveOneDate(cells: string[]): boolean {
  let first: WrittenDate | undefined;
  for (const cell of cells) {
    const date = parseWritten(cell)?.date;
    if (date && first && !sameJson(date, first)) return false;
    first ??= date ?? undefined;
  }
  return first !== undefined;
}

/** The time of day and the offset of a cell that has a date too. Any other cell stays as it is. */
export function withoutDate(cell: string): string {
  const written = parseWritten(cell);
  if (!written?.date || written.seconds === null) return cell;
  const offset =
    written.offsetMinutes === null ? '' : FixedOffsetZone.instance(written.offsetMinutes).formatOffset(0, 'short');
  return Duration.fromObject({ seconds: written.seconds }).toFormat('hh:mm:ss') + offset;
}
