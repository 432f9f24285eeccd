import type { Point } from '../kit/geometry.ts';
import type { Shape, Sketch } from '../kit/sketch.ts';
import type { DispatchView } from './view.ts';

const LEAST_METRES = 2_000;

/** The calls of the round at hand, and the units that could go to them. North is up. */
export function sketchOf({ calls, units }: DispatchView): Sketch | null {
  if (calls.length === 0) return null;
  const marks = [
    ...units.map(({ id, base, lastFix }) => ({ ink: 'unit' as const, at: lastFix?.at ?? base, label: id })),
    ...calls.map(({ id, label, at }) => ({ ink: 'fire' as const, at, label: `${id}: ${label}` })),
  ];
  const [xs, ys] = [marks.map(({ at }) => at.x), marks.map(({ at }) => at.y)];
  const [across, down] = [Math.max(...xs) - Math.min(...xs), Math.max(...ys) - Math.min(...ys)];
  const height = 1.25 * Math.max(LEAST_METRES, down, across / 1.6);
  const width = 2 * height;
  const centre = { x: Math.min(...xs) + across / 2, y: Math.min(...ys) + down / 2 };
  const placed = ({ x, y }: Point): Point => ({ x: x - centre.x + width / 2, y: centre.y - y + height / 2 });
  const ground: Shape = { ink: 'ground', box: { x: 0, y: 0, width, height } };
  return {
    width,
    height,
    shapes: [ground, ...marks.map(({ at, ...mark }) => ({ ...mark, dot: placed(at) }))],
    key: {
      fire: 'Call',
      unit: 'Unit, where it was last known to be',
      ground: `The map is ${(width / 1_000).toFixed(1)} km wide`,
    },
  };
}
