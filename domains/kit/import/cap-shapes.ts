import { polygonHull } from 'd3-polygon';
import { AREA_LIMITS, type Area } from '../areas.ts';

type Corner = [lat: number, lon: number];

/** The texts of one `area`'s shapes. */
export interface WrittenArea {
  polygons: string[];
  circles: string[];
}

/**
 * The shapes of all of an alert's areas. There are none if one area has only a name or a code, since that one might lie
 * anywhere. Shapes with too many corners for a piece of evidence are widened, so that no place in them is ever left out.
 */
export function shapesOf(areas: WrittenArea[]): Area {
  if (areas.some(({ polygons, circles }) => polygons.length + circles.length === 0)) return {};
  const written = areas.flatMap(({ polygons }) => polygons).map(cornersIn);
  const circles = areas.flatMap((area) => area.circles).map(tidied);
  const hull = (corners: Corner[]): Corner[] => polygonHull(corners) ?? corners;
  const fits = (polygons: Corner[][]): boolean =>
    polygons.length <= AREA_LIMITS.shapes && polygons.flat().length <= AREA_LIMITS.corners;
  const fitting = [written, written.map(hull), [hull(written.flat())]].find(fits);
  if (!fitting || circles.length > AREA_LIMITS.shapes) return {};
  const polygons = fitting.map((corners) => corners.map((corner) => corner.join()).join(' '));
  return { ...(polygons.length > 0 && { polygons }), ...(circles.length > 0 && { circles }) };
}

function tidied(text: string): string {
  return text.replaceAll('+', '').replace(/ ?, ?/g, ',');
}

function cornersIn(text: string): Corner[] {
  const rounded = (degrees = 'NaN'): number => Math.round(Number(degrees) * 1e5) / 1e5;
  return tidied(text)
    .split(' ')
    .map((corner) => corner.split(','))
    .map(([lat, lon]) => [rounded(lat), rounded(lon)]);
}
