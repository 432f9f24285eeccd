import type { Violation } from '../../protocol/forecast.ts';
import type { Conditions } from './conditions.ts';
import { placesOf } from './land.ts';
import { waysFrom } from './roads.ts';
import type { Plan, Trip } from './schema.ts';
import type { Unit, WildfireView } from './state.ts';

export const HOLD: Plan = { orders: [] };

/** Where a unit's new orders begin. */
export function startOf(unit: Unit): string {
  return (unit.route && unit.trips[0]?.to) || unit.at;
}

/** Puts units in the scenario's order, spells out routes, and drops an empty order that has nothing to cancel. */
export function normalisePlan({ site, field, closedRoads }: WildfireView, plan: Plan): Plan {
  const listedOpen = site.roads.filter(({ id }) => !closedRoads.includes(id));
  const indexOf = (unit: string): number => field.units.findIndex(({ id }) => id === unit);
  const orders = plan.orders.flatMap((order) => {
    const unit = field.units[indexOf(order.unit)];
    if (!unit) return [order];
    if (order.trips.length === 0 && unit.trips.length === (unit.route ? 1 : 0)) return [];
    const trips = order.trips.map(({ to, via, crew }, index): Trip => {
      const from = order.trips[index - 1]?.to ?? startOf(unit);
      const roads = via.length > 0 ? via : (waysFrom(listedOpen, from).get(to)?.via ?? []);
      return crew ? { to, via: roads, crew } : { to, via: roads };
    });
    return [{ unit: unit.id, trips }];
  });
  return { orders: orders.sort((a, b) => indexOf(a.unit) - indexOf(b.unit)) };
}

/** What is wrong with a plan as it is written, before anything moves. */
export function misorders(conditions: Conditions, { orders }: Plan): Violation[] {
  const { view, roads, vehicles, crews } = conditions;
  const places = new Set(placesOf(view.site).map(({ id }) => id));
  const found: Violation[] = [];
  const check = (holds: boolean | undefined, code: string, message: string): void => {
    if (!holds) found.push({ code, message });
  };
  for (const [index, { unit: id, trips }] of orders.entries()) {
    const unit = view.field.units.find((known) => known.id === id);
    check(unit !== undefined, 'unknown-unit', `there is no vehicle or crew "${id}"`);
    check(orders.findIndex((order) => order.unit === id) === index, 'ordered-twice', `${id} has two lists of trips`);
    if (!unit) continue;
    check(unit.inService, 'out-of-service', `${id} is out of service`);
    check(crews.get(id)?.engine ?? true, 'no-engine', `${id} has no engine; name it as the crew on a vehicle's trip`);
    for (const { to, via, crew } of trips) {
      check(places.has(to), 'unknown-place', `there is no place "${to}"`);
      for (const road of via) check(roads.has(road), 'unknown-road', `there is no road "${road}"`);
      if (crew === undefined) continue;
      check(vehicles.get(id)?.carriesCrew, 'cannot-carry-crew', `${id} cannot carry a crew`);
      check(crews.get(crew)?.engine === false, 'not-a-passenger', `"${crew}" is not a crew that needs a ride`);
    }
  }
  return found;
}

export function describePlan({ orders }: Plan): string {
  const stop = ({ to, crew }: Trip): string => (crew === undefined ? to : `${to} with ${crew}`);
  const lines = orders.map(({ unit, trips }) => `${unit}: ${trips.map(stop).join(' → ') || 'stand by'}`);
  return lines.join('; ') || 'no new orders';
}
