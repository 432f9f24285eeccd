export interface Place {
  lat: number;
  lon: number;
}

/** Whole metres east and north of the scenario's origin. */
export interface Point {
  x: number;
  y: number;
}

const METRES_PER_DEGREE = 111_195;

/** Rounded, so that the last digit of a cosine cannot differ between machines. */
function metresPerDegreeEast(origin: Place): number {
  return Math.round(METRES_PER_DEGREE * Math.cos((origin.lat * Math.PI) / 180));
}

/** A flat map, which is accurate enough across a county. */
export function project(origin: Place, { lat, lon }: Place): Point {
  const degreesEast = ((lon - origin.lon + 540) % 360) - 180;
  return pointAt(degreesEast * metresPerDegreeEast(origin), (lat - origin.lat) * METRES_PER_DEGREE);
}

export function unproject(origin: Place, { x, y }: Point): Place {
  const degrees = (value: number): number => Math.round(value * 1e6) / 1e6 + 0;
  return {
    lat: degrees(origin.lat + y / METRES_PER_DEGREE),
    lon: degrees(((origin.lon + x / metresPerDegreeEast(origin) + 540) % 360) - 180),
  };
}

/** Adding 0 turns -0, which JSON cannot hold, into 0. */
export function pointAt(x: number, y: number): Point {
  return { x: Math.round(x) + 0, y: Math.round(y) + 0 };
}

export function metresBetween(a: Point, b: Point): number {
  const [dx, dy] = [a.x - b.x, a.y - b.y];
  return Math.round(Math.sqrt(dx * dx + dy * dy));
}

/** The point that lies this share of the way from `a` to `b`. */
export function between(a: Point, b: Point, share: number): Point {
  return pointAt(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share);
}

/** The first of the items with the least cost. */
export function least<Item>(items: readonly Item[], cost: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  let lowest = Infinity;
  for (const item of items) {
    const value = cost(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}
