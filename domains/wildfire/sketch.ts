import type { Ink, Shape, Sketch } from '../kit/sketch.ts';
import { conditionsOf } from './conditions.ts';
import { waitingAt } from './figures.ts';
import { placesOf, pointOf, rowsOf } from './land.ts';
import type { Point } from './schema.ts';
import { peopleMoved, type WildfireView } from './state.ts';

const INKS: Record<string, Ink> = { ',': 'plants', '*': 'plants', T: 'plants', '~': 'water' };

const centreOf = ({ x, y }: Point): Point => ({ x: x + 0.5, y: y + 0.5 });

export function sketchOf(view: WildfireView): Sketch {
  const { site, fire, field, minute } = view;
  const conditions = conditionsOf(view);
  const { land } = conditions;
  const cut = new Set(field.cuts.filter(({ end }) => end <= minute).map(({ cell }) => cell));
  const inkAt = (x: number, y: number, cover: string): Ink => {
    const cell = y * land.width + x;
    if ((fire.litAt[cell] ?? Infinity) <= minute) return 'fire';
    return cut.has(cell) ? 'smoke' : (INKS[cover] ?? 'ground');
  };
  const at = (id: string): Point => centreOf(placesOf(site).find((place) => place.id === id)?.at ?? pointOf(land, 0));
  return {
    width: land.width,
    height: land.height,
    shapes: [
      ...rowsOf(site.map).flatMap((row, y) =>
        runsOf(
          [...row].map((cover, x) => inkAt(x, y, cover)),
          y,
        ),
      ),
      ...site.roads.map(
        (road): Shape => ({
          ink: conditions.openRoads.has(road) ? 'line' : 'closed',
          line: [at(road.from), at(road.to)],
        }),
      ),
      ...site.communities.map(
        ({ id, name = id }): Shape => ({
          ink: 'place',
          dot: at(id),
          label: `${name}: ${waitingAt(conditions, field, id)} waiting`,
        }),
      ),
      ...site.shelters.map(
        ({ id, name = id }): Shape => ({
          ink: 'safe',
          dot: at(id),
          label: `${name}: ${peopleMoved(field.arrivals, id)} people`,
        }),
      ),
    ],
    key: {
      fire: 'Reached by fire',
      plants: 'Fuel',
      smoke: 'Firebreak',
      water: 'Water',
      line: 'Road',
      closed: 'Closed road',
      place: 'Community',
      safe: 'Shelter',
    },
  };
}

/** One box for each run of like cells in a row. */
function runsOf(inks: Ink[], y: number): Shape[] {
  const starts = inks.flatMap((ink, x) => (ink === inks[x - 1] ? [] : { ink, x }));
  return starts.map(({ ink, x }, index) => ({
    ink,
    box: { x, y, width: (starts[index + 1]?.x ?? inks.length) - x, height: 1 },
  }));
}
