import { sum } from 'd3-array';
import { Refusal } from '../../../protocol/refusal.ts';
import type { Evidence, Scenario } from '../../../protocol/scenario.ts';
import type { Skipped } from '../../kit/import/table.ts';
import { ignitionsOf, pointsOf } from '../detections.ts';
import type { WildfireScenario } from '../scenario.ts';
import { type Confidence, readDetections } from './detection-rows.ts';
import { describeMissing, type Pass, type PassOptions } from './passes.ts';
import { Tally } from './tally.ts';

export const FIRMS_LIMITS = { fileBytes: 64 * 1024 * 1024 } as const;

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

/** Reads a FIRMS table of MODIS, VIIRS or Landsat detections, from the pieces of its text. `file` is only named in messages. */
export async function importFirms(
  text: AsyncIterable<string> | string[],
  file: string,
  scenario: Scenario,
  options: FirmsOptions = {},
): Promise<ImportedDetections> {
  const { map, bounds, minutes = 0 } = scenario as Partial<WildfireScenario>;
  if (scenario.domain !== 'wildfire' || !map || !bounds) {
    throw new Refusal(
      'invalid',
      `"${scenario.name}" is not a wildfire scenario with "bounds", so it has no place on Earth.`,
    );
  }
  const { confidence = 'low', fromMinute = 0 } = options;
  const tally = new Tally(file, map, bounds);
  const onColumns = await readDetections(text, file, confidence, tally);
  const sightings = [...tally.sightings.values()];
  const passes = tally.passes(options);
  const [first] = tally.skipped;
  if (first && tally.outside + tally.doubtful + passes.length === 0)
    throw new Refusal('invalid', `${file}:${first.line}: ${first.reason}, and no other row can be used either.`);

  const points = pointsOf(map);
  const evidence = passes.flatMap(({ minute, afterMinutes, cells }) =>
    ignitionsOf(points, cells, minute).map((ignition) =>
      afterMinutes > 0 ? { ...ignition, atMinute: fromMinute + afterMinutes } : ignition,
    ),
  );
  const inside = sum(passes, ({ cells }) => cells.length);
  const late = passes.filter(({ afterMinutes }) => fromMinute + afterMinutes >= minutes);
  const elsewhere = sightings.length === 0 && tally.busiest.bounds;
  const { doubtful, skipped, skippedInAll } = tally;
  const notes = [
    ...(skippedInAll > skipped.length ? [`Rows skipped: ${skippedInAll}, of which ${skipped.length} are listed.`] : []),
    ...(doubtful > 0 ? [`Left out for a confidence below ${confidence}: ${doubtful}.`] : []),
    ...onColumns,
    ...(inside > 1 ? describeMissing(sightings) : []),
    ...(elsewhere ? [`A map of this size would hold some with "bounds": ${JSON.stringify(elsewhere)}.`] : []),
    ...describeLate(late, minutes),
  ];
  const detections = tally.outside + doubtful + inside;
  return { evidence, detections, inside, skipped: skipped.sort((a, b) => a.line - b.line), notes };
}

function describeLate(late: Pass[], minutes: number): string[] {
  const [first] = late;
  if (!first) return [];
  const count = sum(late, ({ cells }) => cells.length);
  const time = new Date(60_000 * first.minute).toISOString().slice(0, 16).replace('T', ' ');
  return [
    `Seen after the incident's ${minutes} minutes are over: ${count}. To begin with the first of them, give --start "${time}".`,
  ];
}
