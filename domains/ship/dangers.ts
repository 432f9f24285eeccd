import type { ReportedEvent } from '../kit/reports/events.ts';
import { type Conditions, conditionsOf } from './conditions.ts';
import { HOLD, ordersOf } from './orders.ts';
import { DEPTH, depthOf, THICK_SMOKE } from './physics.ts';
import { eventsOn } from './reports.ts';
import type { Hazard } from './schema.ts';
import { Simulation } from './simulation.ts';
import { type Aboard, at, type Room, type ShipView } from './state.ts';
import { nameOf } from './vocabulary.ts';

/** The quickest to kill comes first. */
const BY_GRAVITY: Hazard[] = ['fire', 'flooding', 'smoke'];
const STANDINGS = ['confirmed', 'unverified', 'disputed', 'over'] as const;

export interface Danger {
  hazard: Hazard;
  /** As a sentence names it, such as "the engine room". */
  place: string;
  /** `disputed` has been denied, and nobody has gone to look. */
  standing: (typeof STANDINGS)[number];
  /** Whether the ship's own state shows it, as against a report alone. */
  shows: boolean;
  room: Room;
  /** The latest that Reports has of it. */
  event: ReportedEvent | undefined;
}

export function placeName({ site }: ShipView, id: string): string {
  const { name } = site.compartments.find((place) => place.id === id) ?? {};
  return name ?? `the ${nameOf({ id }).toLowerCase()}`;
}

function isIn(conditions: Conditions, aboard: Aboard, hazard: Hazard, index: number): boolean {
  const { fire, leak, smoke } = at(aboard.rooms, index);
  if (hazard === 'flooding') return leak > 0 || depthOf(conditions, aboard, index) >= DEPTH.alarm;
  return hazard === 'fire' ? fire > 0 : smoke >= THICK_SMOKE;
}

/** Every hazard that is there or was reported, gravest first, and no surer than Reports has it. False alarms are left out. */
export function dangersOn(view: ShipView): Danger[] {
  const conditions = conditionsOf(view);
  const { start, doubts } = conditions;
  const events = eventsOn(view, view);
  const dangers = BY_GRAVITY.flatMap((hazard) =>
    view.site.compartments.flatMap(({ id }, index): Danger[] => {
      const doubted = doubts.some((doubt) => doubt.hazard === hazard && doubt.compartment === id);
      const event = events.findLast(({ topic, place }) => topic === hazard && place === id);
      const room = at(start.rooms, index);
      const shows = !doubted && isIn(conditions, start, hazard, index);
      const found = { hazard, place: placeName(view, id), shows, room, event };
      if (!doubted && !shows) return event && event.state !== 'contradicted' ? [{ ...found, standing: 'over' }] : [];
      // Water spreads by itself, but a leak that is not in doubt was made known as a breach, or was confirmed.
      const isCertain = !event || event.state === 'corroborated' || (hazard === 'flooding' && room.leak > 0);
      if (shows && isCertain) return [{ ...found, standing: 'confirmed' }];
      return [{ ...found, standing: event?.state === 'contradicted' ? 'disputed' : 'unverified' }];
    }),
  );
  const rank = ({ standing, shows }: Danger): number => (shows ? 0 : STANDINGS.indexOf(standing));
  const gravity = ({ hazard }: Danger): number => BY_GRAVITY.indexOf(hazard);
  const size = ({ hazard, room }: Danger): number => (hazard === 'flooding' ? room.water : room[hazard]);
  return dangers.sort((a, b) => rank(a) - rank(b) || gravity(a) - gravity(b) || size(b) - size(a));
}

/** Where the forecast has each hazard arrive within some minutes, under the tasks in force. */
export function spreadOn(view: ShipView, minutes: number): { hazard: Hazard; place: string }[] {
  const conditions = conditionsOf(view);
  const simulation = new Simulation(conditions, ordersOf(view, HOLD));
  let clear = BY_GRAVITY.flatMap((hazard) =>
    view.site.compartments.flatMap(({ id }, index) =>
      isIn(conditions, conditions.start, hazard, index) ? [] : { hazard, index, place: placeName(view, id) },
    ),
  );
  const all = clear;
  const last = Math.min(view.aboard.minute + minutes, view.site.minutes);
  for (let minute = view.aboard.minute + 1; minute <= last; minute++) {
    const { aboard } = simulation.runTo(minute);
    clear = clear.filter(({ hazard, index }) => !isIn(conditions, aboard, hazard, index));
  }
  return all.filter((one) => !clear.includes(one));
}
