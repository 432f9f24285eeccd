import { z } from 'zod';
import { DISPATCH_LIMITS } from './limits.ts';

const order = 'GeoJSON gives [longitude, latitude] in degrees (WGS 84)';
const positionSchema = z.tuple(
  [z.number().min(-180, order).max(180, order), z.number().min(-90, order).max(90, order)],
  z.number().nullable(),
);
const lineSchema = z.array(positionSchema).min(2);

const geometrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('LineString'), coordinates: lineSchema }),
  z.object({ type: z.literal('MultiLineString'), coordinates: z.array(lineSchema) }),
  z.object({ type: z.enum(['Point', 'MultiPoint', 'Polygon', 'MultiPolygon', 'GeometryCollection']) }),
]);

const scalarSchema = z.union([z.string(), z.number(), z.boolean()]);
/** Exports that merge ways give a list of their tags. */
const tagSchema = z.union([scalarSchema, z.array(scalarSchema)]).nullish();
type Tag = z.infer<typeof tagSchema>;

const featureSchema = z.object({
  type: z.literal('Feature'),
  geometry: geometrySchema.nullable().default(null),
  properties: z
    .object({ name: tagSchema, highway: tagSchema, oneway: tagSchema, junction: tagSchema, maxspeed: tagSchema })
    .nullish(),
});

/** Parsing leaves out every property that routing does not read, which keeps the stored scenario small. */
export const streetsSchema = z
  .object({ type: z.literal('FeatureCollection'), features: z.array(featureSchema).max(DISPATCH_LIMITS.streets) })
  .superRefine((streets, context) => {
    streets.features.forEach(({ properties }, index) => {
      const path = ['features', index, 'properties'];
      if (directionOf(properties?.oneway) === undefined)
        context.addIssue({ code: 'custom', path: [...path, 'oneway'], message: 'use yes, no or -1' });
      if ((postedKph(properties?.maxspeed) ?? 0) > DISPATCH_LIMITS.topKph)
        context.addIssue({ code: 'custom', path: [...path, 'maxspeed'], message: 'is too fast for a street' });
    });
    const points = waysOf(streets).reduce((sum, way) => sum + way.line.length, 0);
    if (points === 0) context.addIssue({ code: 'custom', message: 'has no line on which a vehicle may drive' });
    if (points > DISPATCH_LIMITS.streetPoints)
      context.addIssue({ code: 'custom', message: `has over ${DISPATCH_LIMITS.streetPoints} points; crop it` });
  });

type Streets = { features: z.infer<typeof featureSchema>[] };

export interface Way {
  name: string;
  /** [longitude, latitude], in the direction of travel if it is one-way. */
  line: [number, number][];
  oneWay: boolean;
  /** Null when neither a limit nor a known class is given. */
  kph: number | null;
}

const KPH_BY_CLASS = new Map(
  Object.entries({
    ...{ motorway: 100, trunk: 80, primary: 60, secondary: 50, tertiary: 40 },
    ...{ unclassified: 40, residential: 30, service: 20, living_street: 15, track: 15 },
  }),
);
const NOT_FOR_VEHICLES = /^(footway|path|steps|pedestrian|cycleway|bridleway|corridor|platform|construction|proposed)$/;
const KM_PER_MILE = 1.609344;

function wordOf(tag: Tag): string {
  return String((Array.isArray(tag) ? tag[0] : tag) ?? '').trim();
}

/** 1 along the line, -1 against it, 0 both ways. */
function directionOf(tag: Tag): number | undefined {
  const word = wordOf(tag).toLowerCase();
  if (/^(yes|true|y|1)$/.test(word)) return 1;
  if (/^(-1|reverse)$/.test(word)) return -1;
  return /^(no|false|n|0|reversible|alternating|)$/.test(word) ? 0 : undefined;
}

function postedKph(tag: Tag): number | null {
  const [, figure, miles] = /^(\d+(?:[.,]\d+)?)\s*(mph)?/i.exec(wordOf(tag)) ?? [];
  return Math.round(Number(figure?.replace(',', '.')) * (miles ? KM_PER_MILE : 1)) || null;
}

/** The lines on which a vehicle may drive, read by OpenStreetMap's tags. */
export function waysOf({ features }: Streets): Way[] {
  return features.flatMap(({ geometry, properties }) => {
    const roadClass = wordOf(properties?.highway)
      .toLowerCase()
      .replace(/_link$/, '');
    if (!geometry || !('coordinates' in geometry) || NOT_FOR_VEHICLES.test(roadClass)) return [];
    const implied = roadClass === 'motorway' || wordOf(properties?.junction).toLowerCase() === 'roundabout';
    const direction = wordOf(properties?.oneway) === '' ? Number(implied) : directionOf(properties?.oneway);
    const lines = geometry.type === 'LineString' ? [geometry.coordinates] : geometry.coordinates;
    return lines.map((line) => ({
      name: wordOf(properties?.name).slice(0, 100),
      line: (direction === -1 ? line.toReversed() : line).map(([lon, lat]): [number, number] => [lon, lat]),
      oneWay: direction !== 0,
      kph: postedKph(properties?.maxspeed) ?? KPH_BY_CLASS.get(roadClass) ?? null,
    }));
  });
}
