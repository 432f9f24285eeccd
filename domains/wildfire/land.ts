import type { Site } from './scenario.ts';
import type { Point } from './schema.ts';

/** By map symbol. `kindling` is the heat that a cell takes to catch fire, or 0 if it never does. */
export const COVER: Record<string, { kindling: number }> = {
  ',': { kindling: 28_000 },
  '*': { kindling: 38_000 },
  T: { kindling: 52_000 },
  '.': { kindling: 0 },
  '~': { kindling: 0 },
};

export const HECTARES_PER_CELL = 4;

/** How many cells away the fire is when it counts as near. */
const NEAR = { community: 6, road: 1, crew: 2 } as const;

interface Grid {
  width: number;
  height: number;
}

/** A site's geometry. A cell is `y * width + x`. */
export interface Land extends Grid {
  kindling: Int32Array;
  /** By line, in the order in which they are cut. */
  lineCells: Map<string, number[]>;
  roadCells: Map<string, number[]>;
  /** The cells that are near each road and each community. */
  nearRoad: Map<string, number[]>;
  nearCommunity: Map<string, number[]>;
}

export function rowsOf(map: string): string[] {
  const rows = map.toUpperCase().split('\n');
  return rows.map((row) => row.trim()).filter((row) => row !== '');
}

export function placesOf(site: Site): { id: string; name?: string | undefined; at: Point }[] {
  return [...site.communities, ...site.shelters, ...site.junctions, ...site.lines];
}

export function cellAt({ width }: Grid, { x, y }: Point): number {
  return y * width + x;
}

export function pointOf({ width }: Grid, cell: number): Point {
  return { x: cell % width, y: Math.floor(cell / width) };
}

export function square(grid: Grid, centre: Point, radius: number): number[] {
  const cells: number[] = [];
  for (let y = Math.max(0, centre.y - radius); y <= Math.min(grid.height - 1, centre.y + radius); y++) {
    for (let x = Math.max(0, centre.x - radius); x <= Math.min(grid.width - 1, centre.x + radius); x++) {
      cells.push(y * grid.width + x);
    }
  }
  return cells;
}

export function nearCrew(grid: Grid, cell: number): number[] {
  return square(grid, pointOf(grid, cell), NEAR.crew);
}

/** It never steps diagonally, since fire would slip through the corner. */
function straightLine(from: Point, to: Point): Point[] {
  const across = Math.abs(to.x - from.x);
  const down = Math.abs(to.y - from.y);
  const points = [from];
  for (let x = 0, y = 0; x < across || y < down; ) {
    if ((2 * x + 1) * down < (2 * y + 1) * across) x += 1;
    else y += 1;
    points.push({ x: from.x + x * Math.sign(to.x - from.x), y: from.y + y * Math.sign(to.y - from.y) });
  }
  return points;
}

function survey(site: Site): Land {
  const rows = rowsOf(site.map);
  const grid = { width: rows[0]?.length ?? 0, height: rows.length };
  const points = new Map(placesOf(site).map(({ id, at }) => [id, at]));
  const cells = (path: Point[], radius: number): number[] => [
    ...new Set(path.flatMap((point) => square(grid, point, radius))),
  ];
  const roads = site.roads.map(({ id, from, to }) => {
    const [a, b] = [points.get(from), points.get(to)];
    return { id, path: a && b ? straightLine(a, b) : [] };
  });
  return {
    ...grid,
    kindling: Int32Array.from(rows.join(''), (symbol) => COVER[symbol]?.kindling ?? 0),
    lineCells: new Map(site.lines.map(({ id, at, to }) => [id, cells(straightLine(at, to), 0)])),
    roadCells: new Map(roads.map(({ id, path }) => [id, cells(path, 0)])),
    nearRoad: new Map(roads.map(({ id, path }) => [id, cells(path, NEAR.road)])),
    nearCommunity: new Map(site.communities.map(({ id, at }) => [id, square(grid, at, NEAR.community)])),
  };
}

const surveyed = new WeakMap<Site, Land>();

export function landOf(site: Site): Land {
  const land = surveyed.get(site) ?? survey(site);
  surveyed.set(site, land);
  return land;
}
