import { parseSheet } from '../../../files/sheet.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Evidence, Scenario } from '../../../protocol/scenario.ts';
import { placeOf } from '../../kit/import/places.ts';
import { ImportError, type Skipped } from '../../kit/import/table.ts';
import { busiestBounds, ignitionsOf, isInside } from '../detections.ts';
import type { WildfireScenario } from '../scenario.ts';
import { type Detection, type Pass, type PassOptions, passesOf } from './passes.ts';

export const FIRMS_LIMITS = { fileBytes: 64 * 1024 * 1024 } as const;

const CONFIDENCES = ['low', 'nominal', 'high'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

const COLUMNS = {
  lat: /^lat(itude)?$/i,
  lon: /^(lon|long|lng|longitude)$/i,
  confidence: /^confidence$/i,
  date: /^(acq[ _]?)?date([ _]?time)?$/i,
  time: /^(acq[ _]?)?time$/i,
};

export interface FirmsOptions extends PassOptions {
  /** Detections that are less sure are left out. */
  confidence?: Confidence | undefined;
  /** The simulated minute at which the start falls. */
  fromMinute?: number;
}

interface ImportedDetections {
  evidence: Evidence[];
  /** The rows that could be read, and those of them that became ignitions. */
  detections: number;
  inside: number;
  skipped: Skipped[];
  notes: string[];
}

/** Reads a FIRMS table of MODIS, VIIRS or Landsat detections. `file` is only named in messages. */
export function importFirms(
  text: string,
  file: string,
  scenario: Scenario,
  options: FirmsOptions = {},
): ImportedDetections {
  const { map, bounds, minutes = 0 } = scenario as Partial<WildfireScenario>;
  if (scenario.domain !== 'wildfire' || !map || !bounds) {
    throw new Refusal(
      'invalid',
      `"${scenario.name}" is not a wildfire scenario with "bounds", so it has no place on Earth.`,
    );
  }
  const { confidence = 'low', fromMinute = 0 } = options;
  const { detections, skipped, doubtful } = readDetections(text, file, confidence);
  const onMap = detections.filter((place) => isInside(bounds, place));
  const { passes, skipped: untimed } = timesOf(onMap, detections, file, options);
  const evidence = passes.flatMap(({ minute, afterMinutes, places }) =>
    ignitionsOf(map, bounds, places, minute).map((ignition) =>
      afterMinutes > 0 ? { ...ignition, atMinute: fromMinute + afterMinutes } : ignition,
    ),
  );
  const late = passes.filter(({ afterMinutes }) => fromMinute + afterMinutes >= minutes);
  const elsewhere = onMap.length === 0 && busiestBounds(bounds, detections);
  const notes = [
    ...(doubtful > 0 ? [`Left out for a confidence below ${confidence}: ${doubtful}.`] : []),
    ...(elsewhere ? [`A map of this size would hold some with "bounds": ${JSON.stringify(elsewhere)}.`] : []),
    ...describeLate(late, minutes),
  ];
  return {
    evidence,
    detections: detections.length + doubtful - untimed.length,
    inside: onMap.length - untimed.length,
    skipped: [...skipped, ...untimed].sort((a, b) => a.line - b.line),
    notes,
  };
}

function timesOf(
  onMap: Detection[],
  all: Detection[],
  file: string,
  options: PassOptions,
): ReturnType<typeof passesOf> {
  const dates = [...new Map(all.map(({ line, date = '' }) => [date, { line, cell: date }])).values()];
  try {
    return passesOf(onMap, dates, options);
  } catch (error) {
    if (error instanceof ImportError) throw new Refusal('invalid', `${file}:${error.line ?? 1}: ${error.message}`);
    throw error;
  }
}

function describeLate(late: Pass[], minutes: number): string[] {
  const [first] = late;
  if (!first) return [];
  const count = late.flatMap(({ places }) => places).length;
  const time = new Date(60_000 * first.minute).toISOString().slice(0, 16).replace('T', ' ');
  return [
    `Seen after the incident's ${minutes} minutes are over: ${count}. To begin with the first of them, give --start "${time}".`,
  ];
}

function readDetections(
  text: string,
  file: string,
  least: Confidence,
): { detections: Detection[]; doubtful: number; skipped: Skipped[] } {
  const { names, rows } = parseSheet(text, file, {
    matches: (header) => [COLUMNS.lat, COLUMNS.lon].every((column) => header.some((name) => column.test(name))),
    wanted: 'the columns latitude and longitude. Download the detections from FIRMS as CSV.',
  });
  const [lat = -1, lon = -1, confidence = -1, date = -1, time = -1] = Object.values(COLUMNS).map((column) =>
    names.findIndex((name) => column.test(name)),
  );
  const read = { detections: [] as Detection[], doubtful: 0, skipped: [] as Skipped[] };
  for (const { line, cells, problem } of rows) {
    const place = problem?.replace(/\.$/, '') ?? placeOf(cells[lat] ?? '', cells[lon] ?? '', '');
    const grade = least === 'low' ? least : gradeOf(cells[confidence] ?? '');
    if (typeof place === 'string') read.skipped.push({ line, reason: place });
    else if (grade === null) read.skipped.push({ line, reason: 'has no confidence that can be read' });
    else if (CONFIDENCES.indexOf(grade) < CONFIDENCES.indexOf(least)) read.doubtful += 1;
    else
      read.detections.push({
        ...place,
        line,
        date: date < 0 ? undefined : (cells[date] ?? ''),
        time: time < 0 ? undefined : (cells[time] ?? ''),
      });
  }
  const [first] = read.skipped;
  if (first && read.skipped.length === rows.length) {
    throw new Refusal('invalid', `${file}:${first.line}: ${first.reason}, and no other row can be used either.`);
  }
  return read;
}

/** VIIRS names a class, in full or by its first letter, and Landsat has M for medium. MODIS gives a percentage, which its guide classes at 30 and 80. */
function gradeOf(cell: string): Confidence | null {
  const word = cell.toLowerCase().replace(/^m(edium)?$/, 'nominal');
  const named = CONFIDENCES.find((grade) => [grade, grade[0]].includes(word));
  const percent = Number.parseFloat(cell);
  if (named || Number.isNaN(percent)) return named ?? null;
  return percent < 30 ? 'low' : percent < 80 ? 'nominal' : 'high';
}
