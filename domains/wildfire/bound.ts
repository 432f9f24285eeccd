import { sum } from 'd3-array';
import type { Proof } from '../../protocol/domain.ts';
import { type Conditions, conditionsOf } from './conditions.ts';
import { waitingAt } from './figures.ts';
import { waysFrom } from './roads.ts';
import { peopleMoved, type Unit, type WildfireView } from './state.ts';
import { LOADING_MINUTES, UNLOADING_MINUTES } from './traffic.ts';

/**
 * Bounds the people that any plan leaves without shelter. It assumes no fire, no queue and no crew to carry, and an
 * undisclosed fact can only add people or take away roads, fuel and places, so no disclosure can undo the proof.
 */
export function proveShortfall(view: WildfireView): Proof | null {
  const conditions = conditionsOf(view);
  const { field, site } = view;
  const roomAt = (id: string): number =>
    Math.max(0, (conditions.places.get(id) ?? 0) - peopleMoved(field.arrivals, id));
  const withRoom = site.shelters.filter(({ id }) => roomAt(id) > 0);
  const toShelter = new Map(
    site.communities.map(({ id }) => {
      const ways = waysFrom(conditions.openRoads, id);
      return [id, Math.min(...withRoom.map((shelter) => ways.get(shelter.id)?.minutes ?? Infinity))];
    }),
  );

  const aboard = sum(field.units, (unit) => unit.aboard);
  const waiting = (id: string): number => waitingAt(conditions, field, id);
  const people = aboard + sum(toShelter.keys(), waiting);
  const reachable = aboard + sum(toShelter, ([id, minutes]) => (minutes === Infinity ? 0 : waiting(id)));
  const seats = aboard + sum(field.units, (unit) => mostCarried(conditions, unit, toShelter));
  const places = sum(withRoom, ({ id }) => roomAt(id));
  const unsheltered = people - Math.min(reachable, seats, places);
  const { floor } = site.targets.unsheltered;
  if (unsheltered <= floor) return null;
  return {
    method: 'bound',
    statement:
      `of the ${people} people who need shelter, ${reachable} have an open road to one, the vehicles can carry at most ` +
      `${seats} in the time and on the fuel left, and the shelters have room for ${places}. So at least ${unsheltered} ` +
      `are left without shelter, and the floor is at most ${floor}.`,
    figures: { people, reachable, seats, places, unsheltered, floor },
  };
}

/** As if the vehicle left full every time and, after its first load, shuttled on the shortest run of the map. */
function mostCarried({ view, vehicles, openRoads }: Conditions, unit: Unit, toShelter: Map<string, number>): number {
  const vehicle = vehicles.get(unit.id);
  if (!vehicle || !unit.inService) return 0;
  const ways = waysFrom(openRoads, unit.at);
  const firstRun = Math.min(...[...toShelter].map(([id, minutes]) => (ways.get(id)?.minutes ?? Infinity) + minutes));
  if (firstRun === Infinity) return 0;
  const roundTrip = 2 * Math.min(...toShelter.values());
  const spareMinutes = view.site.minutes - 1 - Math.max(view.minute, unit.readyAt) - firstRun - LOADING_MINUTES;
  const spareRange = vehicle.rangeMinutes - unit.drivenMinutes - firstRun;
  const more = Math.min(spareMinutes / (roundTrip + LOADING_MINUTES + UNLOADING_MINUTES), spareRange / roundTrip);
  return Math.max(0, 1 + Math.floor(more)) * vehicle.seats;
}
