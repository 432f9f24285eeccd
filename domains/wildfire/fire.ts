import { draw } from '../kit/draws.ts';
import type { Conditions } from './conditions.ts';
import { COMPASS, type Wind } from './schema.ts';
import { type Cut, type Fire, UNLIT } from './state.ts';

/** A cell's neighbours, in the order of `COMPASS`. */
const EAST = [0, 1, 1, 1, 0, -1, -1, -1];
const SOUTH = [-1, -1, 0, 1, 1, 1, 0, -1];

/** The per cent that each km/h of wind adds to the heat thrown one way, by eighths of a turn from downwind. */
const WIND_PUSH = [16, 5, -1, -2, -2, -2, -1, 5];
const LEAST_PERCENT = 30;

/** The heat that a burning cell throws on each neighbour in a minute. A corner gets half of what a side does. */
function throwsIn({ from, kph }: Wind): number[] {
  const downwind = (COMPASS.indexOf(from) + 4) % 8;
  return COMPASS.map((_name, way) => {
    const percent = Math.max(LEAST_PERCENT, 100 + kph * (WIND_PUSH[(way - downwind + 8) % 8] ?? 0));
    return percent * (way % 2 === 0 ? 10 : 5);
  });
}

/**
 * Runs the fire on to a minute. Each minute, a cell beside the fire takes in the heat thrown on it, times a gust of 0.5
 * to 1.5, and it catches once that adds up to its kindling. Only that edge is visited.
 */
export function spread(conditions: Conditions, cuts: Cut[], seed: number, until: number): Fire<Int32Array> {
  const { view, land, kindling, winds } = conditions;
  const { width, height } = land;
  const litAt = new Int32Array(view.fire.litAt);
  const heat = new Int32Array(view.fire.heat);
  const clearedAt = new Int32Array(litAt.length).fill(UNLIT);
  for (const { cell, end } of cuts) clearedAt[cell] = Math.min(end, clearedAt[cell] ?? UNLIT);

  const incoming = new Int32Array(litAt.length);
  const edge = new Int32Array(litAt.length);
  let edgeLength = 0;
  let throws: number[] = [];
  const radiate = (source: number): void => {
    for (let way = 0; way < 8; way++) {
      const x = (source % width) + (EAST[way] ?? 0);
      const y = Math.floor(source / width) + (SOUTH[way] ?? 0);
      const cell = y * width + x;
      if (x < 0 || x >= width || y < 0 || y >= height || litAt[cell] !== UNLIT || kindling[cell] === 0) continue;
      if (incoming[cell] === 0) edge[edgeLength++] = cell;
      incoming[cell] = (incoming[cell] ?? 0) + (throws[way] ?? 0);
    }
  };

  for (let minute = view.minute; minute < until; minute++) {
    const wind = winds.get(minute);
    if (wind) {
      throws = throwsIn(wind);
      incoming.fill(0);
      edgeLength = 0;
      for (let cell = 0; cell < litAt.length; cell++) if (litAt[cell] !== UNLIT) radiate(cell);
    }
    const caught: number[] = [];
    let kept = 0;
    for (let index = 0; index < edgeLength; index++) {
      const cell = edge[index] ?? 0;
      if ((clearedAt[cell] ?? UNLIT) <= minute) continue;
      const gust = 128 + (draw(seed, minute, cell) & 255);
      const total = (heat[cell] ?? 0) + (((incoming[cell] ?? 0) * gust) >> 8);
      heat[cell] = total;
      if (total < (kindling[cell] ?? 0)) edge[kept++] = cell;
      else {
        litAt[cell] = minute + 1;
        heat[cell] = 0;
        caught.push(cell);
      }
    }
    edgeLength = kept;
    for (const cell of caught) radiate(cell);
  }
  return { litAt, heat };
}
