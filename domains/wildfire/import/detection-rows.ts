import { type SheetRow, streamSheet } from '../../../files/sheet.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Place } from '../../kit/geometry.ts';
import { placeOf } from '../../kit/import/places.ts';
import { faultOf, type Skipped } from '../../kit/import/table.ts';
import { findColumns, isHeader } from './columns.ts';

const CONFIDENCES = ['low', 'nominal', 'high'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

/** `date` and `time` are as they were written. A file with no such column gives none. */
export interface Detection extends Place {
  line: number;
  date: string | undefined;
  time: string | undefined;
  isSureEnough: boolean;
}

/** Hands each row to `take`, or to `skip` if it cannot be used, and keeps none. Gives notes on the columns. */
export async function readDetections(
  text: AsyncIterable<string> | string[],
  file: string,
  least: Confidence,
  { take, skip }: { take(detection: Detection): void; skip(row: Skipped): void },
): Promise<string[]> {
  const notes: string[] = [];
  const header = {
    matches: isHeader,
    wanted: 'the columns latitude and longitude. Download the detections from FIRMS as CSV.',
  };
  await streamSheet(text, file, header, (names) => {
    const { lat, lon, confidence, date, time, half, notes: onColumns } = findColumns(names);
    notes.push(...onColumns);
    if (least !== 'low' && confidence < 0)
      throw new Refusal('invalid', `${file}: has no column "confidence", which --confidence ${least} needs.`);
    return (row: SheetRow) => {
      const { line, cells } = row;
      const place = faultOf(row) ?? placeOf(cells[lat] ?? '', cells[lon] ?? '', '');
      if (typeof place === 'string') return skip({ line, reason: place });
      const grade = least === 'low' ? least : gradeOf(cells[confidence] ?? '');
      if (grade === null) return skip({ line, reason: 'has no confidence that can be read' });
      take({
        line,
        lat: place.lat,
        lon: place.lon,
        date: date < 0 ? undefined : (cells[date] ?? ''),
        time: time < 0 ? undefined : `${cells[time] ?? ''} ${cells[half] ?? ''}`.trim(),
        isSureEnough: CONFIDENCES.indexOf(grade) >= CONFIDENCES.indexOf(least),
      });
    };
  });
  return notes;
}

/** VIIRS names a class, in full or by its first letter, and Landsat has M for medium. MODIS gives a percentage, which its guide classes at 30 and 80. */
function gradeOf(cell: string): Confidence | null {
  const text = cell.normalize('NFKC').toLowerCase();
  const word = text.replace(/[ _-]?confidence$/, '').replace(/^(m|med|medium|moderate|nom|normal)$/, 'nominal');
  const named = CONFIDENCES.find((grade) => [grade, grade[0]].includes(word));
  // 0.85 may be a share or a percentage, and FIRMS writes neither so.
  const percent = Number(/^(\d{1,3})(?:[.,]\d+)? ?%?$/.exec(text.replace(/^0[.,]0*[1-9]\d*$/, ''))?.[1]);
  if (named || !(percent <= 100)) return named ?? null;
  return percent < 30 ? 'low' : percent < 80 ? 'nominal' : 'high';
}
