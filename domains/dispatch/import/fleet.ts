import { type Place, project } from '../../kit/geometry.ts';
import { middleOf } from '../../kit/import/places.ts';
import { UNIT_KINDS, type UnitKind } from '../kinds.ts';
import type { RealCall } from './calls.ts';

export interface Vehicle {
  name: string;
  kind: UnitKind;
  base: Place;
}

/** The fewest of a kind that is made up, as in the presets. */
const FEWEST: Record<UnitKind, number> = { ambulance: 3, engine: 2, police: 2 };
const MOST = 50;
const HOUR_SECONDS = 3_600;

/** Exports do not say where units wait, so each is based in the middle of the calls that it was sent to. */
export function namedUnits(calls: RealCall[]): Vehicle[] {
  const units = new Map<string, { name: string; kind: UnitKind; places: Place[] }>();
  for (const { at, units: sent } of calls) {
    for (const { name, kind } of sent) {
      const unit = units.get(name.toUpperCase()) ?? { name, kind, places: [] };
      unit.places.push(at);
      units.set(name.toUpperCase(), unit);
    }
  }
  return [...units]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { name, kind, places }]) => ({ name, kind, base: middleOf(places) }));
}

/** For each kind that calls need and the file has none of: one for every such call of the busiest hour. */
export function madeUpUnits(calls: RealCall[], named: Vehicle[]): Vehicle[] {
  return UNIT_KINDS.flatMap((kind) => {
    const needing = calls.filter(({ needs }) => needs.includes(kind));
    if (needing.length === 0 || named.some((unit) => unit.kind === kind)) return [];
    const count = Math.min(MOST, Math.max(FEWEST[kind], busiestHour(needing)));
    const places = needing.map(({ at }) => at);
    const letter = kind.charAt(0).toUpperCase();
    return spread(places, count).map((base, index) => ({ name: `${letter}${index + 1}`, kind, base }));
  });
}

function busiestHour(calls: RealCall[]): number {
  const times = calls.map(({ received }) => received.seconds);
  let first = 0;
  return times.reduce((most, seconds, last) => {
    while ((times[first] ?? seconds) <= seconds - HOUR_SECONDS) first += 1;
    return Math.max(most, last - first + 1);
  }, 0);
}

/** Cuts the places across their longer side until each base has an equal share. */
function spread(places: Place[], count: number): Place[] {
  const middle = middleOf(places);
  if (count === 1 || places.length === 1) return Array.from({ length: count }, () => middle);
  const extent = (axis: 'x' | 'y'): number =>
    places.reduce((sum, place) => sum + Math.abs(project(middle, place)[axis]), 0);
  const side = extent('x') > extent('y') ? 'lon' : 'lat';
  const sorted = places.toSorted((a, b) => a[side] - b[side]);
  const half = count >> 1;
  const cut = Math.max(1, Math.floor((places.length * half) / count));
  return [...spread(sorted.slice(0, cut), half), ...spread(sorted.slice(cut), count - half)];
}
