import type { DispatchPicture } from '../../../../api/types.ts';

export type Point = DispatchPicture['metresPerDegree'];

/** Between the world's metres, with north up, and the map's pixels. */
export interface Lens {
  width: number;
  height: number;
  pixelsPerMetre: number;
  /** 1 with the whole world in view. */
  zoom: number;
  toScreen(metres: Point): Point;
  toWorld(pixels: Point): Point;
}

export interface Bounds {
  middle: Point;
  across: Point;
}

const SMALLEST_METRES = 1_000;

/** Holds all that stands still, so that the map does not move as units do. */
export function boundsOf({ streets, hospitals, units, calls, past, districtMetres }: DispatchPicture): Bounds {
  const reach = streets.length > 0 ? 0 : districtMetres / 2;
  const districts = units.flatMap(({ base: { x, y } }) => [-reach, reach].map((by) => ({ x: x + by, y: y + by })));
  const points = [streets.flatMap(({ line }) => line), hospitals, districts, past, calls.map(({ at }) => at)].flat();
  const span = (axis: keyof Point): [middle: number, length: number] => {
    const low = points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    const high = points.reduce((most, point) => Math.max(most, point[axis]), -Infinity);
    return [(low + high) / 2, Math.max(SMALLEST_METRES, high - low)];
  };
  const [[x, wide], [y, tall]] = [span('x'), span('y')];
  return { middle: { x, y }, across: { x: wide, y: tall } };
}

export function placeAt({ origin, metresPerDegree }: DispatchPicture, { x, y }: Point): { lat: number; lon: number } {
  const degrees = (value: number): number => Number(value.toFixed(5));
  return {
    lat: degrees(origin.lat + y / metresPerDegree.y),
    lon: degrees(((origin.lon + x / metresPerDegree.x + 540) % 360) - 180),
  };
}

export function pathOf(lines: Point[][]): string {
  const step = ({ x, y }: Point): string => `${Number(x.toFixed(1))} ${Number(y.toFixed(1))}`;
  return lines.map((line) => `M${line.map(step).join('L')}`).join('');
}

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export const halfway = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

export const placed = ({ x, y }: Point): string => `translate(${x.toFixed(1)} ${y.toFixed(1)})`;

/** The longest of 1, 2, 5, 10, 20 and so on metres that fits in these pixels. */
export function roundMetres({ pixelsPerMetre }: Lens, pixels: number): number {
  const most = pixels / pixelsPerMetre;
  const power = 10 ** Math.floor(Math.log10(most));
  return power * ([5, 2].find((step) => step * power <= most) ?? 1);
}
