import { polygonContains } from 'd3-polygon';
import { z } from 'zod';
import { metresBetween, type Place, project } from './geometry.ts';

export const AREA_LIMITS = { shapes: 50, corners: 300 } as const;

const DEGREES = String.raw`-?\d{1,3}(\.\d{1,20})?`;
const PLACE = `${DEGREES},${DEGREES}`;

const shapes = (pattern: string, example: string, text: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z
    .array(
      z
        .string()
        .max(10_000)
        .regex(new RegExp(`^${pattern}$`), `write it like "${example}"`),
    )
    .max(AREA_LIMITS.shapes)
    .optional()
    .describe(text);

/** Written as CAP writes them. */
export const areaFields = {
  polygons: shapes(
    `${PLACE}( ${PLACE}){2,}`,
    '38.4,-120.1 38.3,-119.9 38.5,-119.7',
    'The corners of each, as latitude,longitude with spaces between.',
  ),
  circles: shapes(
    String.raw`${PLACE} \d{1,5}(\.\d{1,20})?`,
    '38.4,-120.1 25',
    'The centre of each as latitude,longitude, and then its radius in kilometres.',
  ),
};

export type Area = z.infer<z.ZodObject<typeof areaFields>>;

function placesIn(shape: string): Place[] {
  return shape.split(' ').flatMap((part) => {
    const [lat = 0, lon] = part.split(',').map(Number);
    return lon === undefined ? [] : { lat, lon };
  });
}

/** The corners and centres. An area with none has only a name, and cannot be put on a map. */
export function landmarksOf({ polygons = [], circles = [] }: Area): Place[] {
  return [...polygons, ...circles].flatMap(placesIn);
}

export function coverOf({ polygons = [], circles = [] }: Area): (place: Place) => boolean {
  const inPolygons = polygons.map(placesIn).map((corners) => {
    // A flat map around its first corner, which also takes it across the date line.
    const flat = (place: Place): [number, number] => {
      const { x, y } = project(corners[0] ?? place, place);
      return [x, y];
    };
    const outline = corners.map(flat);
    return (place: Place): boolean => polygonContains(outline, flat(place));
  });
  const inCircles = circles.map((circle) => {
    const [centre] = placesIn(circle);
    const metres = 1000 * Number(circle.split(' ')[1]);
    return (place: Place): boolean => metresBetween({ x: 0, y: 0 }, project(centre ?? place, place)) <= metres;
  });
  const tests = [...inPolygons, ...inCircles];
  return (place) => tests.some((holds) => holds(place));
}
