import type { Route } from '../../protocol/domain.ts';
import { type Conditions, conditionsOf } from './conditions.ts';
import { roomOf } from './layout.ts';
import { DEPTH, depthOf } from './physics.ts';
import { type Aboard, at, type ShipView } from './state.ts';

interface Leg {
  door: number;
  to: number;
}

/** The way through the fewest doors, a minute each, or null. Nobody passes a closed or jammed door, or deep water. */
export function wayBetween(conditions: Conditions, aboard: Aboard, from: number, to: number): Leg[] | null {
  const { layout, jammed } = conditions;
  // Searching from the far end leaves each compartment pointing at the next.
  const onward: Leg[] = [];
  const queue = [to];
  for (let head = 0; head < queue.length && from !== to && !onward[from]; head++) {
    const room = at(queue, head);
    if (depthOf(conditions, aboard, room) >= DEPTH.impassable) continue;
    for (const { door, to: next } of at(layout.exits, room)) {
      if (next === to || onward[next] || aboard.doorsClosed[door] || jammed[door]) continue;
      onward[next] = { door, to: room };
      queue.push(next);
    }
  }
  if (from !== to && !onward[from]) return null;
  const legs: Leg[] = [];
  for (let leg = onward[from]; leg; leg = onward[leg.to]) legs.push(leg);
  return legs;
}

/** From a compartment or a team, as the doors now stand. */
export function routesOn(view: ShipView, from: string, to: string): Route[] {
  const conditions = conditionsOf(view);
  const { layout, start } = conditions;
  const origin = start.teams[view.site.teams.findIndex(({ id }) => id === from)] ?? roomOf(layout, from);
  const goal = roomOf(layout, to);
  const legs = origin < 0 || goal < 0 ? null : wayBetween(conditions, start, origin, goal);
  return legs ? [{ via: legs.map(({ door }) => at(view.site.doors, door).id), seconds: 60 * legs.length }] : [];
}
