import { draw } from '../kit/draws.ts';
import { type Layout, layoutOf, roomOf } from './layout.ts';
import type { Footage } from './schema.ts';
import { type Aboard, at, type Doubt, FIRST_SIZE, GAUGE, type ShipView, TONNE, workOf } from './state.ts';

const FIRE_GROWTH = { plain: 30, fuelled: 60 } as const;
/** A realised leak or fire runs up to this many per cent faster or slower than forecast. */
const LUCK_PERCENT = 15;

/** A view with its facts worked in. */
export interface Conditions {
  view: ShipView;
  layout: Layout;
  start: Aboard;
  /** The doubts that no footage has settled. */
  doubts: Doubt[];
  /** By compartment: a leak's measured rate, if it has one, and the per cent of its rate at which it runs. */
  leakRate: (number | undefined)[];
  leakPercent: number[];
  growth: number[];
  /** People that the muster list does not show. */
  unlisted: number[];
  jammed: boolean[];
  pumpRate: number[];
  teamsOut: boolean[];
}

export function copyOf(aboard: Aboard): Aboard {
  return {
    minute: aboard.minute,
    rooms: aboard.rooms.map((room) => ({ ...room })),
    doorsClosed: [...aboard.doorsClosed],
    ventsClosed: [...aboard.ventsClosed],
    circuitsOff: [...aboard.circuitsOff],
    teams: [...aboard.teams],
    worked: { ...aboard.worked },
    finished: [...aboard.finished],
    totals: { ...aboard.totals },
  };
}

/** Puts what is believed of each doubt in place of what is there. */
export function believing(layout: Layout, aboard: Aboard, doubts: Doubt[]): Aboard {
  const believed = copyOf(aboard);
  for (const doubt of doubts) {
    const room = at(believed.rooms, roomOf(layout, doubt.compartment));
    room[GAUGE[doubt.hazard]] = doubt.believed ? FIRST_SIZE[doubt.hazard] : 0;
  }
  return believed;
}

export function footageOf({ facts }: ShipView, { hazard, compartment }: Doubt): Footage | undefined {
  return facts.find(
    (fact): fact is Footage => fact.kind === 'footage' && fact.hazard === hazard && fact.compartment === compartment,
  );
}

/** Only the realised run has a seed. A forecast takes every rate at its mean. */
export function conditionsOf(view: ShipView, realisedSeed?: number): Conditions {
  const { site, facts, outOfService } = view;
  const layout = layoutOf(site);
  const luck = (purpose: number, room: number): number =>
    realisedSeed === undefined
      ? 100
      : 100 - LUCK_PERCENT + (draw(realisedSeed, purpose, room) % (2 * LUCK_PERCENT + 1));
  const seen = view.doubts.flatMap((doubt) => {
    const footage = footageOf(view, doubt);
    return footage ? [{ ...doubt, believed: footage.found }] : [];
  });
  const conditions: Conditions = {
    view,
    layout,
    start: believing(layout, view.aboard, seen),
    doubts: view.doubts.filter((doubt) => !footageOf(view, doubt)),
    leakRate: site.compartments.map(() => undefined),
    leakPercent: site.compartments.map((_place, room) => luck(0, room)),
    growth: site.compartments.map(({ id }, room) => {
      const fuelled = facts.some((fact) => fact.kind === 'fuel-load' && fact.compartment === id);
      return Math.floor((FIRE_GROWTH[fuelled ? 'fuelled' : 'plain'] * luck(1, room)) / 100);
    }),
    unlisted: site.compartments.map(() => 0),
    jammed: site.doors.map(({ id }) => facts.some((fact) => fact.kind === 'door-jammed' && fact.door === id)),
    pumpRate: site.pumps.map(({ id, tonnesPerMinute }) => {
      const limits = facts.flatMap((fact) =>
        fact.kind === 'pump-limit' && fact.pump === id ? fact.tonnesPerMinute : [],
      );
      return outOfService.includes(id) ? 0 : Math.min(tonnesPerMinute, ...limits) * TONNE;
    }),
    teamsOut: site.teams.map(({ id }) => outOfService.includes(id)),
  };
  for (const fact of facts) {
    if (fact.kind === 'leak-rate') conditions.leakRate[roomOf(layout, fact.compartment)] = fact.tonnesPerMinute * TONNE;
    if (fact.kind === 'people' && !view.aboard.finished.includes(workOf('muster', fact.compartment))) {
      const room = roomOf(layout, fact.compartment);
      conditions.unlisted[room] = at(conditions.unlisted, room) + fact.people;
    }
  }
  return conditions;
}
