import { hashOf } from '../../protocol/canonical.ts';
import type { Place } from '../kit/geometry.ts';
import { rowsOf } from './land.ts';
import type { WildfireScenario } from './scenario.ts';
import { type Ignition, type Point, WILDFIRE_LIMITS } from './schema.ts';

export type Bounds = NonNullable<WildfireScenario['bounds']>;

const TILES_COUNTED = 200_000;

export function isInside({ west, south, east, north }: Bounds, { lat, lon }: Place): boolean {
  return lon >= west && lon <= east && lat >= south && lat <= north;
}

/** Gives the cell under a place inside the bounds, as a number that counts the cells row by row. */
export function cellFinder(map: string, { west, south, east, north }: Bounds): (place: Place) => number {
  const rows = rowsOf(map);
  const width = rows[0]?.length ?? 0;
  const step = (share: number, steps: number): number => Math.min(Math.floor(share * steps), steps - 1);
  return ({ lat, lon }) =>
    step((north - lat) / (north - south), rows.length) * width + step((lon - west) / (east - west), width);
}

/** Every cell of the map, by its number. The ignitions of all passes share these, since there may be a million. */
export function pointsOf(map: string): Point[] {
  return rowsOf(map).flatMap((row, y) => [...row].map((_land, x) => ({ x, y })));
}

/** Lights the cells that `cellFinder` gave. The same cells and `pass` always give the same ids. */
export function ignitionsOf(points: Point[], found: number[], pass?: number): Ignition[] {
  const distinct = [...new Set(found)].sort((a, b) => a - b).map((cell) => points[cell] as Point);
  const evidence: Ignition[] = [];
  for (let start = 0; start < distinct.length; start += WILDFIRE_LIMITS.ignitions) {
    const cells = distinct.slice(start, start + WILDFIRE_LIMITS.ignitions);
    evidence.push({ id: `firms-${hashOf([cells, pass ?? null]).slice(0, 12)}`, kind: 'ignition', cells });
  }
  return evidence;
}

/** Finds bounds of the same size, moved to where they hold many of the detections. It keeps a count a tile, and no detection. */
export class BusiestBounds {
  readonly #width: number;
  readonly #height: number;
  /** By row, then by column. */
  readonly #counts = new Map<number, Map<number, number>>();
  #tiles = 0;
  #best = { count: 0, x: 0, y: 0 };

  constructor({ west, south, east, north }: Bounds) {
    [this.#width, this.#height] = [east - west, north - south];
  }

  add({ lat, lon }: Place): void {
    const [x, y] = [Math.floor(lon / this.#width), Math.floor(lat / this.#height)];
    const row = this.#counts.get(y) ?? new Map<number, number>();
    const count = (row.get(x) ?? 0) + 1;
    if (count === 1 && ++this.#tiles > TILES_COUNTED) return;
    this.#counts.set(y, row.set(x, count));
    if (count > this.#best.count) this.#best = { count, x, y };
  }

  get bounds(): Bounds | null {
    const { count, x, y } = this.#best;
    if (count === 0) return null;
    const edge = (tiles: number, size: number): number => Math.round(tiles * size * 1e5) / 1e5;
    const [width, height] = [this.#width, this.#height];
    return { west: edge(x, width), south: edge(y, height), east: edge(x + 1, width), north: edge(y + 1, height) };
  }
}
