import { type SheetRow, streamSheet } from '../../../files/sheet.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Place } from '../../kit/geometry.ts';
import { placeOf } from '../../kit/import/places.ts';
import { keyOf, type Skipped } from '../../kit/import/table.ts';

const CONFIDENCES = ['low', 'nominal', 'high'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

/** By `keyOf` the name. NOAA's files have YearDay, and the monthly ones of MODIS have YYYYMMDD, HHMM and conf. */
const COLUMNS = {
  lat: /^(lat(itude)?(deg(rees)?)?|y)$/,
  lon: /^((lon|long|lng|longitude)(deg(rees)?)?|x)$/,
  confidence: /^conf(idence)?(level|class|pct|percent)?$/,
  date: /^((acq(uisition)?|detection)?(date(time)?|timestamp)(utc)?|yearday|yyyymmdd)$/,
  time: /^((acq(uisition)?|detection)?time(utc)?|hhmm)$/,
};

/** `date` and `time` are as they were written. A file with no such column gives none. */
export interface Detection extends Place {
  line: number;
  date: string | undefined;
  time: string | undefined;
  isSureEnough: boolean;
}

/** Hands each row to `take`, or to `skip` if it cannot be used, and keeps none. */
export async function readDetections(
  text: AsyncIterable<string> | string[],
  file: string,
  least: Confidence,
  { take, skip }: { take(detection: Detection): void; skip(row: Skipped): void },
): Promise<void> {
  const header = {
    matches: (names: string[]) => [COLUMNS.lat, COLUMNS.lon].every((column) => columnIn(names, column) >= 0),
    wanted: 'the columns latitude and longitude. Download the detections from FIRMS as CSV.',
  };
  await streamSheet(text, file, header, (names) => {
    const columns = Object.values(COLUMNS).map((column) => columnIn(names, column));
    const [lat = -1, lon = -1, confidence = -1, date = -1, time = -1] = columns;
    if (least !== 'low' && confidence < 0)
      throw new Refusal('invalid', `${file}: has no column "confidence", which --confidence ${least} needs.`);
    return ({ line, cells, problem }: SheetRow) => {
      const place = problem?.replace(/\.$/, '') ?? placeOf(cells[lat] ?? '', cells[lon] ?? '', '');
      if (typeof place === 'string') return skip({ line, reason: place });
      const grade = least === 'low' ? least : gradeOf(cells[confidence] ?? '');
      if (grade === null) return skip({ line, reason: 'has no confidence that can be read' });
      take({
        line,
        lat: place.lat,
        lon: place.lon,
        date: date < 0 ? undefined : (cells[date] ?? ''),
        time: time < 0 ? undefined : (cells[time] ?? ''),
        isSureEnough: CONFIDENCES.indexOf(grade) >= CONFIDENCES.indexOf(least),
      });
    };
  });
}

/** The longest name wins: a map program adds X and Y, which may be in metres, beside latitude and longitude. */
function columnIn(names: string[], column: RegExp): number {
  const fitting = names.filter((name) => column.test(keyOf(name)));
  return names.indexOf(fitting.sort((a, b) => b.length - a.length)[0] as string);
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
