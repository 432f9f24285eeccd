import { hashOf } from '../../protocol/canonical.ts';
import type { Place } from '../kit/geometry.ts';
import { rowsOf } from './land.ts';
import type { WildfireScenario } from './scenario.ts';
import { type Ignition, type Point, WILDFIRE_LIMITS } from './schema.ts';

type Bounds = NonNullable<WildfireScenario['bounds']>;

export function isInside({ west, south, east, north }: Bounds, { lat, lon }: Place): boolean {
  return lon >= west && lon <= east && lat >= south && lat <= north;
}

/** Each place inside the bounds lights the cell under it. The same cells and `pass` always give the same ids. */
export function ignitionsOf(
  map: string,
  { west, south, east, north }: Bounds,
  places: Place[],
  pass?: number,
): Ignition[] {
  const rows = rowsOf(map);
  const step = (share: number, steps: number): number => Math.min(Math.floor(share * steps), steps - 1);
  const points = places.map(
    ({ lat, lon }): Point => ({
      x: step((lon - west) / (east - west), rows[0]?.length ?? 0),
      y: step((north - lat) / (north - south), rows.length),
    }),
  );
  const distinct = [...new Map(points.map((point) => [`${point.x},${point.y}`, point])).values()];
  distinct.sort((a, b) => a.y - b.y || a.x - b.x);
  const evidence: Ignition[] = [];
  for (let start = 0; start < distinct.length; start += WILDFIRE_LIMITS.ignitions) {
    const cells = distinct.slice(start, start + WILDFIRE_LIMITS.ignitions);
    evidence.push({ id: `firms-${hashOf([cells, pass ?? null]).slice(0, 12)}`, kind: 'ignition', cells });
  }
  return evidence;
}

/** Bounds of the same size, moved to where they hold many of the detections. */
export function busiestBounds({ west, south, east, north }: Bounds, detections: Place[]): Bounds | null {
  const [width, height] = [east - west, north - south];
  const tiles = new Map<string, { count: number; x: number; y: number }>();
  for (const { lat, lon } of detections) {
    const [x, y] = [Math.floor(lon / width), Math.floor(lat / height)];
    tiles.set(`${x},${y}`, { count: (tiles.get(`${x},${y}`)?.count ?? 0) + 1, x, y });
  }
  const [best] = [...tiles.values()].sort((a, b) => b.count - a.count);
  if (!best) return null;
  const edge = (degrees: number): number => Math.round(degrees * 1e5) / 1e5;
  const { x, y } = best;
  return { west: edge(x * width), south: edge(y * height), east: edge((x + 1) * width), north: edge((y + 1) * height) };
}
