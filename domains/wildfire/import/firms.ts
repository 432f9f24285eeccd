import { parseSheet } from '../../../files/sheet.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Evidence, Scenario } from '../../../protocol/scenario.ts';
import { placeOf } from '../../kit/import/places.ts';
import { busiestBounds, type Detection, ignitionsOf } from '../detections.ts';
import type { WildfireScenario } from '../scenario.ts';

export const FIRMS_LIMITS = { fileBytes: 64 * 1024 * 1024 } as const;

const CONFIDENCES = ['low', 'nominal', 'high'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

const COLUMNS = { lat: /^lat(itude)?$/i, lon: /^(lon|long|lng|longitude)$/i, confidence: /^confidence$/i };

interface ImportedDetections {
  evidence: Evidence[];
  /** The rows that could be read, and those of them that became ignitions. */
  detections: number;
  inside: number;
  skipped: { line: number; reason: string }[];
  notes: string[];
}

/** Reads a FIRMS table of MODIS or VIIRS detections. `file` is only named in messages. */
export function importFirms(
  text: string,
  file: string,
  scenario: Scenario,
  least: Confidence = 'low',
): ImportedDetections {
  const { map, bounds } = scenario as Partial<WildfireScenario>;
  if (scenario.domain !== 'wildfire' || !map || !bounds) {
    throw new Refusal(
      'invalid',
      `"${scenario.name}" is not a wildfire scenario with "bounds", so it has no place on Earth.`,
    );
  }
  const { detections, skipped, doubtful } = readDetections(text, file, least);
  const { inside, evidence } = ignitionsOf(map, bounds, detections);
  const elsewhere = inside === 0 && busiestBounds(bounds, detections);
  const notes = [
    ...(doubtful > 0 ? [`Left out for a confidence below ${least}: ${doubtful}.`] : []),
    ...(elsewhere ? [`A map of this size would hold some with "bounds": ${JSON.stringify(elsewhere)}.`] : []),
  ];
  return { evidence, detections: detections.length + doubtful, inside, skipped, notes };
}

function readDetections(
  text: string,
  file: string,
  least: Confidence,
): { detections: Detection[]; doubtful: number; skipped: ImportedDetections['skipped'] } {
  const { names, rows } = parseSheet(text, file, {
    matches: (header) => [COLUMNS.lat, COLUMNS.lon].every((column) => header.some((name) => column.test(name))),
    wanted: 'the columns latitude and longitude. Download the detections from FIRMS as CSV.',
  });
  const [lat = -1, lon = -1, confidence = -1] = Object.values(COLUMNS).map((column) =>
    names.findIndex((name) => column.test(name)),
  );
  const read = { detections: [] as Detection[], doubtful: 0, skipped: [] as ImportedDetections['skipped'] };
  for (const { line, cells, problem } of rows) {
    const place = problem?.replace(/\.$/, '') ?? placeOf(cells[lat] ?? '', cells[lon] ?? '', '');
    const grade = least === 'low' ? least : gradeOf(cells[confidence] ?? '');
    if (typeof place === 'string') read.skipped.push({ line, reason: place });
    else if (grade === null) read.skipped.push({ line, reason: 'has no confidence that can be read' });
    else if (CONFIDENCES.indexOf(grade) < CONFIDENCES.indexOf(least)) read.doubtful += 1;
    else read.detections.push(place);
  }
  const [first] = read.skipped;
  if (first && read.skipped.length === rows.length) {
    throw new Refusal('invalid', `${file}:${first.line}: ${first.reason}, and no other row can be used either.`);
  }
  return read;
}

/** VIIRS names a class, in full or by its first letter. MODIS gives a percentage, which its guide classes at 30 and 80. */
function gradeOf(cell: string): Confidence | null {
  const named = CONFIDENCES.find((grade) => [grade, grade[0]].includes(cell.toLowerCase()));
  const percent = Number.parseFloat(cell);
  if (named || Number.isNaN(percent)) return named ?? null;
  return percent < 30 ? 'low' : percent < 80 ? 'nominal' : 'high';
}
