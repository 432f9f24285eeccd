import { z } from 'zod';
import { idSchema, requireKnown, requireUnique, scenarioFields } from '../../protocol/scenario.ts';
import { metresBetween, type Place, project } from '../kit/geometry.ts';
import { placeSchema } from '../kit/import/places.ts';
import { streetsSchema, waysOf } from './geojson.ts';
import { UNIT_KINDS } from './kinds.ts';
import { DISPATCH_LIMITS } from './limits.ts';
import { type DispatchEvidence, evidenceSchema, NEWS_KINDS } from './schema.ts';

/** Further than this from the first unit's base, a place is surely a mistake, such as swapped coordinates. */
export const REGION_METRES = 200_000;

const travelSchema = z.strictObject({
  detour: z.number().min(1).max(5).default(1.3).describe('Off the street map, a trip is this times the straight line.'),
  kph: z.int().min(5).max(DISPATCH_LIMITS.topKph).default(40).describe('The speed wherever the map gives none.'),
  turnoutSeconds: z.int().min(0).max(600).default(60).describe('How long a standing unit takes to set off.'),
});

const shapeSchema = z.strictObject({
  ...scenarioFields('dispatch', evidenceSchema),
  streets: streetsSchema.optional().describe('GeoJSON lines. A scenario file may give the name of a GeoJSON file.'),
  travel: travelSchema.prefault({}),
  units: z
    .array(z.strictObject({ id: idSchema, kind: z.enum(UNIT_KINDS), base: placeSchema }))
    .min(1)
    .max(DISPATCH_LIMITS.units),
  hospitals: z.array(placeSchema).max(DISPATCH_LIMITS.hospitals).default([]),
  districtMetres: z.int().min(0).max(50_000).default(1_500).describe("The radius of each unit's district."),
  cameraPercent: z.int().min(0).max(100).default(50).describe('The share of scenes that a fixed camera sees.'),
  demand: z
    .strictObject({
      calls: z.int().min(0).max(DISPATCH_LIMITS.demandCalls),
      fromSeconds: z.int().min(0).max(1e8).default(0),
      meanGapSeconds: z.int().min(1).max(86_400),
    })
    .optional()
    .describe("Calls drawn from the seed, beside the script's."),
});

export type DispatchScenario = z.infer<typeof shapeSchema>;

export function originOf({ units }: DispatchScenario): Place {
  return units[0]?.base ?? { lat: 0, lon: 0 };
}

export function isOutsideRegion(origin: Place, place: Place): boolean {
  return metresBetween({ x: 0, y: 0 }, project(origin, place)) > REGION_METRES;
}

/** The units that a piece of evidence names, by field. */
export function unitsNamedBy(evidence: DispatchEvidence): [field: string, unit: string][] {
  return Object.entries(evidence).filter(
    (entry): entry is [string, string] => ['unit', 'against', 'backs'].includes(entry[0]) && entry[1] !== undefined,
  );
}

export const scenarioSchema = shapeSchema.superRefine((scenario, context) => {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  const requireNear = (path: (string | number)[], place: Place): void => {
    if (isOutsideRegion(originOf(scenario), place))
      refuse(path, `is over ${REGION_METRES / 1000} km from the first unit's base; check the order of lat and lon`);
  };
  const units = scenario.units.map(({ id }) => id);
  const calls = scenario.script.flatMap(({ evidence }) => (evidence.kind === 'call' ? [evidence.id] : []));
  requireUnique(context, units, (index) => ['units', index, 'id']);
  for (const [index, { base }] of scenario.units.entries()) requireNear(['units', index, 'base'], base);
  for (const [index, place] of scenario.hospitals.entries()) requireNear(['hospitals', index], place);
  const [start] = (scenario.streets && waysOf(scenario.streets)[0]?.line) ?? [];
  if (start) requireNear(['streets'], { lon: start[0], lat: start[1] });
  scenario.script.forEach(({ evidence }, index) => {
    const path = ['script', index, 'evidence'];
    if (NEWS_KINDS.includes(evidence.kind)) refuse([...path, 'kind'], 'only the simulator raises this kind');
    if ('at' in evidence) requireNear([...path, 'at'], evidence.at);
    if (evidence.kind === 'scene-handled' && evidence.call)
      requireKnown(context, [...path, 'call'], evidence.call, calls);
    for (const [field, unit] of unitsNamedBy(evidence)) requireKnown(context, [...path, field], unit, units);
  });
});
