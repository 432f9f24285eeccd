import { sum } from 'd3-array';
import type { Conditions } from './conditions.ts';
import { HECTARES_PER_CELL, type Land, nearCrew } from './land.ts';
import type { Figures } from './scenario.ts';
import { type Cut, type Field, peopleMoved, UNLIT } from './state.ts';

/** What one run of the fire means for everything else. The maps give the minute at which the fire gets there. */
export interface Danger {
  burnedHectares: number;
  /** Crew-minutes of cutting near the fire. */
  cuttingRisk: number;
  onRoad: Map<string, number>;
  nearRoad: Map<string, number>;
  nearCommunity: Map<string, number>;
}

export function dangerOf(land: Land, litAt: ArrayLike<number>, cuts: Cut[], until: number): Danger {
  const firstLit = (cells: number[]): number =>
    cells.reduce((first, cell) => Math.min(first, litAt[cell] ?? UNLIT), UNLIT);
  const reaches = (zones: Map<string, number[]>): Map<string, number> =>
    new Map([...zones].map(([id, cells]) => [id, firstLit(cells)]));
  let burned = 0;
  for (let cell = 0; cell < litAt.length; cell++) if (litAt[cell] !== UNLIT) burned += 1;
  return {
    burnedHectares: burned * HECTARES_PER_CELL,
    cuttingRisk: sum(cuts, (cut) => minutesAfter(firstLit(nearCrew(land, cut.cell)), cut, until)),
    onRoad: reaches(land.roadCells),
    nearRoad: reaches(land.nearRoad),
    nearCommunity: reaches(land.nearCommunity),
  };
}

function minutesAfter(
  minute: number | undefined,
  { start, end }: { start: number; end: number },
  until: number,
): number {
  return Math.max(0, Math.min(end, until) - Math.max(start, minute ?? UNLIT));
}

export function waitingAt({ people }: Conditions, { pickups }: Field, community: string): number {
  // More may have boarded than this view knew of.
  return Math.max(0, (people.get(community) ?? 0) - peopleMoved(pickups, community));
}

/** Totals from minute 0, so that a target means the same in every round. */
export function figuresOf(conditions: Conditions, field: Field, danger: Danger, until: number): Figures {
  const { people, vehicles, places, view } = conditions;
  const { units, drives, pickups, arrivals } = field;
  const inCommunity = (place: string, end: number): number =>
    minutesAfter(danger.nearCommunity.get(place), { start: 0, end }, until);
  const onRoad = (drive: Field['drives'][number]): number =>
    minutesAfter(danger.nearRoad.get(drive.road), drive, until);

  const unsheltered = sum(people.keys(), (id) => waitingAt(conditions, field, id)) + sum(units, ({ aboard }) => aboard);
  const everyone = unsheltered + sum(arrivals, ({ people }) => people);
  const waited = unsheltered * until + sum(arrivals, ({ people, minute }) => people * minute);
  let shelterLoad = 0;
  for (const { place } of arrivals.slice(view.field.arrivals.length)) {
    shelterLoad = Math.max(shelterLoad, Math.ceil((100 * peopleMoved(arrivals, place)) / (places.get(place) ?? 1)));
  }
  return {
    unsheltered,
    exposure:
      sum(people.keys(), (id) => waitingAt(conditions, field, id) * inCommunity(id, until)) +
      sum(pickups, ({ place, minute, people }) => people * inCommunity(place, minute)) +
      sum(drives, (drive) => drive.evacuees * onRoad(drive)),
    delay: Math.round((10 * waited) / Math.max(1, everyone)) / 10,
    burned: danger.burnedHectares,
    crewRisk: danger.cuttingRisk + sum(drives, (drive) => (drive.withCrew ? onRoad(drive) : 0)),
    fuel: Math.ceil(sum(units, ({ id, drivenMinutes }) => drivenMinutes * (vehicles.get(id)?.litresPerHour ?? 0)) / 60),
    shelterLoad,
    finish: drives.reduce((last, { unit, end }) => (vehicles.has(unit) ? Math.max(last, end) : last), 0),
  };
}
