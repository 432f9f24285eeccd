import type { Violation } from '../../protocol/forecast.ts';
import type { Conditions } from './conditions.ts';
import { farEnd, waysFrom } from './roads.ts';
import type { Road } from './scenario.ts';
import type { Plan, Trip } from './schema.ts';
import { type Drive, type Field, peopleMoved, type Unit } from './state.ts';

export const LOADING_MINUTES = 6;
export const UNLOADING_MINUTES = 3;
/** What a driver loses on finding a road closed, before taking the quickest way round. */
const TURNING_BACK_MINUTES = 5;

/** The trip under way ends as it was ordered, and the new trips follow it. */
export function withOrders(unit: Unit, { orders }: Plan): Unit {
  const trips = orders.find((order) => order.unit === unit.id)?.trips;
  if (!trips) return { ...unit };
  const underWay = unit.route ? unit.trips.slice(0, 1) : [];
  const leaves = unit.duty === 'cutting' && trips.length > 0;
  return { ...unit, trips: [...underWay, ...trips], duty: leaves ? null : unit.duty };
}

/**
 * Moves the units, one event at a time. It knows nothing of the fire. Drivers make the best of a trip that goes wrong,
 * and that is a violation only if the plan being tried ordered the trip: so ordering nothing is always feasible.
 */
export class Traffic {
  readonly field: Field;
  readonly violations: Violation[] = [];
  /** The drives that the plan itself ordered. */
  readonly orderedDrives: Drive[] = [];
  readonly #conditions: Conditions;
  readonly #plan: Plan;
  /** By line. */
  readonly #cellsCut = new Map<string, number>();

  constructor(conditions: Conditions, plan: Plan, until: number) {
    const { field, minute } = conditions.view;
    this.#conditions = conditions;
    this.#plan = plan;
    this.field = {
      units: field.units.map((unit) => withOrders(unit, plan)),
      drives: [...field.drives],
      cuts: [...field.cuts],
      pickups: [...field.pickups],
      arrivals: [...field.arrivals],
    };
    for (const { line } of field.cuts) this.#cellsCut.set(line, (this.#cellsCut.get(line) ?? 0) + 1);
    for (const unit of this.field.units) unit.readyAt = Math.max(unit.readyAt, minute);
    for (let unit = this.#next(until); unit; unit = this.#next(until)) this.#act(unit);
    for (const unit of this.field.units) {
      const last = unit.trips.at(-1);
      if (last && this.#ordered(unit) > 0) {
        this.violations.push({ code: 'too-late', message: `${unit.id} does not reach ${last.to} by minute ${until}` });
      }
    }
  }

  #next(until: number): Unit | undefined {
    let first: Unit | undefined;
    for (const unit of this.field.units) {
      if ((unit.trips.length > 0 || unit.duty === 'cutting') && unit.readyAt < (first?.readyAt ?? until)) first = unit;
    }
    return first;
  }

  #act(unit: Unit): void {
    const [trip] = unit.trips;
    if (!trip || unit.duty === 'cutting') this.#cut(unit);
    else if (!unit.route) this.#setOut(unit, trip);
    else if (unit.route.length === 0 && unit.at === trip.to) this.#arrive(unit, trip);
    else this.#follow(unit, trip, unit.route);
  }

  #cut(crew: Unit): void {
    const { land, crews } = this.#conditions;
    const done = this.#cellsCut.get(crew.at) ?? 0;
    const cell = land.lineCells.get(crew.at)?.[done];
    if (cell === undefined) {
      crew.duty = null;
      return;
    }
    const start = crew.readyAt;
    crew.readyAt += crews.get(crew.id)?.minutesPerCell ?? 1;
    this.#cellsCut.set(crew.at, done + 1);
    this.field.cuts.push({ line: crew.at, cell, start, end: crew.readyAt });
  }

  #setOut(unit: Unit, trip: Trip): void {
    const crew = this.#riderOn(trip);
    if (crew && unit.aboard > 0) {
      this.#skip(unit, 'mixed-load', `cannot take ${crew.id} with ${unit.aboard} evacuees on board`);
    } else if (crew && (crew.at !== unit.at || crew.duty === 'riding' || !crew.inService)) {
      this.#skip(unit, 'crew-not-there', `does not find ${crew.id} at ${unit.at}`);
    } else {
      unit.route = trip.via;
      if (!crew) return;
      crew.duty = 'riding';
      unit.readyAt = Math.max(unit.readyAt, crew.readyAt);
    }
  }

  #follow(unit: Unit, trip: Trip, route: string[]): void {
    const { roads, openRoads } = this.#conditions;
    const road = roads.get(route[0] ?? '');
    const to = road && farEnd(road, unit.at);
    if (road && to !== undefined && openRoads.has(road)) {
      this.#drive(unit, trip, road, to);
      return;
    }
    const detour = waysFrom(openRoads, unit.at).get(trip.to);
    if (road && to !== undefined) {
      this.#fault(unit, 'road-closed', `cannot take ${road.id}, which is closed`);
      unit.readyAt += TURNING_BACK_MINUTES;
    } else if (detour) this.#fault(unit, 'broken-route', `has roads that do not lead on from ${unit.at} to ${trip.to}`);
    if (detour) unit.route = detour.via;
    else this.#skip(unit, 'no-route', `has no open route from ${unit.at} to ${trip.to}`);
  }

  #drive(unit: Unit, trip: Trip, road: Road, to: string): void {
    const vehicle = this.#conditions.vehicles.get(unit.id);
    if (vehicle && unit.drivenMinutes + road.minutes > vehicle.rangeMinutes) {
      this.#skip(unit, 'out-of-fuel', `has too little fuel for ${road.id} on its way to ${trip.to}`);
      return;
    }
    const start = unit.readyAt;
    let ahead = 0;
    let firstEnd = Infinity;
    for (const drive of this.field.drives) {
      if (drive.end <= start || drive.road !== road.id) continue;
      ahead += 1;
      firstEnd = Math.min(firstEnd, drive.end);
    }
    if (ahead >= road.capacity) {
      unit.readyAt = firstEnd;
      return;
    }
    const withCrew = !vehicle || trip.crew !== undefined;
    const drive = {
      unit: unit.id,
      road: road.id,
      to,
      start,
      end: start + road.minutes,
      evacuees: unit.aboard,
      withCrew,
    };
    this.field.drives.push(drive);
    if (this.#isOrdered(unit)) this.orderedDrives.push(drive);
    unit.at = to;
    unit.readyAt = drive.end;
    unit.drivenMinutes += road.minutes;
    unit.route = unit.route?.slice(1) ?? null;
  }

  #arrive(unit: Unit, trip: Trip): void {
    const { vehicles, people, places } = this.#conditions;
    const { pickups, arrivals } = this.field;
    const { at: place, readyAt: minute } = unit;
    const seats = vehicles.get(unit.id)?.seats;
    if (seats === undefined) unit.duty = unit.inService ? 'cutting' : null;
    else if (places.has(place)) {
      const taken = Math.min(unit.aboard, Math.max(0, (places.get(place) ?? 0) - peopleMoved(arrivals, place)));
      if (taken < unit.aboard) this.#fault(unit, 'shelter-full', `brings ${unit.aboard - taken} too many to ${place}`);
      if (taken > 0) {
        arrivals.push({ place, minute, people: taken });
        unit.aboard -= taken;
        unit.readyAt += UNLOADING_MINUTES;
      }
    } else if (unit.inService && trip.crew === undefined) {
      const taken = Math.min(seats - unit.aboard, (people.get(place) ?? 0) - peopleMoved(pickups, place));
      if (taken > 0) {
        unit.aboard += taken;
        unit.readyAt += LOADING_MINUTES;
        pickups.push({ place, minute: unit.readyAt, people: taken });
      }
    }
    this.#endTrip(unit);
  }

  #skip(unit: Unit, code: string, problem: string): void {
    this.#fault(unit, code, problem);
    this.#endTrip(unit);
  }

  #endTrip(unit: Unit): void {
    const crew = unit.route && this.#riderOn(unit.trips[0]);
    if (crew) {
      crew.at = unit.at;
      crew.readyAt = unit.readyAt;
      crew.duty = crew.inService ? 'cutting' : null;
    }
    unit.trips = unit.trips.slice(1);
    unit.route = null;
  }

  #riderOn(trip: Trip | undefined): Unit | undefined {
    return trip?.crew === undefined ? undefined : this.field.units.find(({ id }) => id === trip.crew);
  }

  /** How many trips the plan gives this unit. They are the last on its list. */
  #ordered(unit: Unit): number {
    return this.#plan.orders.find((order) => order.unit === unit.id)?.trips.length ?? 0;
  }

  #isOrdered(unit: Unit): boolean {
    return unit.trips.length <= this.#ordered(unit);
  }

  #fault(unit: Unit, code: string, problem: string): void {
    if (this.#isOrdered(unit)) this.violations.push({ code, message: `${unit.id} ${problem}` });
  }
}
