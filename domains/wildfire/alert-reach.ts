import type { Reach } from '../kit/alerts.ts';
import { type Area, coverOf, landmarksOf } from '../kit/areas.ts';
import type { Place } from '../kit/geometry.ts';
import { landOf, pointOf } from './land.ts';
import type { Point } from './schema.ts';
import type { WildfireWorld } from './state.ts';

/** An area reaches the map if it holds the centre of a cell, or lies on the map itself, however small it is. */
export function reachOf(area: Area, { bounds, known: { site } }: WildfireWorld): Reach {
  const landmarks = landmarksOf(area);
  if (!bounds || landmarks.length === 0) return {};
  const { west, south, east, north } = bounds;
  const land = landOf(site);
  const centreOf = ({ x, y }: Point): Place => ({
    lat: north - ((y + 0.5) * (north - south)) / land.height,
    lon: west + ((x + 0.5) * (east - west)) / land.width,
  });
  const holds = coverOf(area);
  const isOnMap =
    landmarks.some(({ lat, lon }) => lat >= south && lat <= north && lon >= west && lon <= east) ||
    land.kindling.some((_kindling, cell) => holds(centreOf(pointOf(land, cell))));
  if (!isOnMap) return 'elsewhere';
  return { covers: site.communities.filter(({ at }) => holds(centreOf(at))).map(({ id, name }) => name ?? id) };
}
