import type { PicturedRoad, Spot, WildfirePicture } from '../../../api/types.ts';

/** The longer side of the drawing, whatever the number of cells, so that marks and labels keep their size. */
const SIDE = 760;
/** A cell is drawn as alight for this long, and as burned afterwards. */
export const ALIGHT_MINUTES = 15;
/** Clockwise. */
export const COMPASS = ['north', 'north-east', 'east', 'south-east', 'south', 'south-west', 'west', 'north-west'];

export interface Scale {
  cell: number;
  width: number;
  height: number;
  /** The middle of a cell. */
  point(spot: Spot): Spot;
  place(id: string): Spot;
  ends(road: PicturedRoad): [Spot, Spot];
}

export function scaleOf({ width, height, places }: WildfirePicture): Scale {
  const cell = SIDE / Math.max(width, height);
  const point = ({ x, y }: Spot): Spot => ({ x: (x + 0.5) * cell, y: (y + 0.5) * cell });
  const place = (id: string): Spot => point(places.find((known) => known.id === id)?.at ?? { x: 0, y: 0 });
  return {
    cell,
    width: width * cell,
    height: height * cell,
    point,
    place,
    ends: ({ from, to }) => [place(from), place(to)],
  };
}

/** One path for any number of cells, in units of cells. */
export function cellsPath(cells: readonly (readonly [x: number, y: number, ...rest: number[]])[]): string {
  return cells.map(([x, y]) => `M${x} ${y}h1v1h-1z`).join('');
}

export function linePath(points: Spot[]): string {
  return `M${points.map(({ x, y }) => `${x} ${y}`).join('L')}`;
}

/** A segment moved sideways, so that several routes can share a road. */
export function beside([a, b]: [Spot, Spot], distance: number): [Spot, Spot] {
  const share = distance / (Math.hypot(b.x - a.x, b.y - a.y) || 1);
  const move = ({ x, y }: Spot): Spot => ({ x: x - (b.y - a.y) * share, y: y + (b.x - a.x) * share });
  return [move(a), move(b)];
}
