import type { Conditions } from './conditions.ts';
import { type Aboard, at, DOUSED, FULL, type Room, roomAt } from './state.ts';

/** Depths, in thousandths of a compartment's height. */
export const DEPTH = { alarm: 50, sill: 100, flooded: 200, drownsPump: 500, quenches: 500, impassable: 700 } as const;
const FIRE = { catches: 150, spreads: 400, stopsPump: 700, heatToCatch: 500 } as const;
export const THICK_SMOKE = 300;

export function depthOf({ layout }: Pick<Conditions, 'layout'>, { rooms }: Aboard, room: number): number {
  const { water } = roomAt(rooms, room);
  return water === 0 ? 0 : Math.floor((water * FULL) / (layout.capacity[room] ?? 1));
}

export function isDangerous(conditions: Conditions, aboard: Aboard, room: number): boolean {
  const { fire, smoke } = roomAt(aboard.rooms, room);
  return fire > 0 || smoke >= THICK_SMOKE || depthOf(conditions, aboard, room) >= DEPTH.flooded;
}

/** Why a pump is not running, or null if it is. */
export function stoppageOf(conditions: Conditions, aboard: Aboard, index: number): 'no-power' | 'disabled' | null {
  const pump = at(conditions.layout.pumps, index);
  if (aboard.circuitsOff[pump.circuit]) return 'no-power';
  const overrun =
    depthOf(conditions, aboard, pump.at) >= DEPTH.drownsPump || roomAt(aboard.rooms, pump.at).fire >= FIRE.stopsPump;
  return overrun || conditions.pumpRate[index] === 0 ? 'disabled' : null;
}

export function addWater({ layout }: Conditions, { rooms }: Aboard, index: number, kilograms: number): void {
  const room = roomAt(rooms, index);
  room.water = Math.min(at(layout.capacity, index), room.water + kilograms);
}

export function putOut(room: Room): void {
  room.fire = 0;
  room.heat = DOUSED;
}

/** One minute of leaks, flow through open doors, and pumping. */
export function moveWater(conditions: Conditions, aboard: Aboard): void {
  const { layout, leakRate, leakPercent, jammed, pumpRate } = conditions;
  const { rooms, doorsClosed } = aboard;
  for (let index = 0; index < rooms.length; index++) {
    const room = roomAt(rooms, index);
    if (room.leak === 0) continue;
    const before = room.water;
    addWater(conditions, aboard, index, Math.floor(((leakRate[index] ?? room.leak) * at(leakPercent, index)) / 100));
    aboard.totals.ingress += room.water - before;
  }
  for (const { index, a, b, stair } of layout.doors) {
    if (roomAt(rooms, a).water + roomAt(rooms, b).water === 0 || doorsClosed[index] || jammed[index]) continue;
    const [depthA, depthB] = [depthOf(conditions, aboard, a), depthOf(conditions, aboard, b)];
    const [from, to] = stair || depthA > depthB ? [a, b] : [b, a];
    const head = Math.max(depthA, depthB) - Math.max(DEPTH.sill, Math.min(depthA, depthB));
    if (!stair && head <= 0) continue;
    const narrower = Math.min(at(layout.capacity, a), at(layout.capacity, b));
    const wanted = stair ? Math.ceil(roomAt(rooms, a).water / 2) : Math.floor((head * narrower) / (3 * FULL));
    const flow = Math.min(wanted, at(layout.capacity, to) - roomAt(rooms, to).water);
    roomAt(rooms, from).water -= flow;
    roomAt(rooms, to).water += flow;
  }
  for (let pump = 0; pump < layout.pumps.length; pump++) {
    let left = stoppageOf(conditions, aboard, pump) === null ? at(pumpRate, pump) : 0;
    for (const index of at(layout.pumps, pump).drains) {
      const drawn = Math.min(left, roomAt(rooms, index).water);
      roomAt(rooms, index).water -= drawn;
      left -= drawn;
    }
  }
}

/** One minute of fires growing, heating their neighbours and making smoke. */
export function moveFire(conditions: Conditions, aboard: Aboard): void {
  const { layout, growth, jammed } = conditions;
  const { rooms, doorsClosed } = aboard;
  for (let index = 0; index < rooms.length; index++) {
    const room = roomAt(rooms, index);
    if (room.fire === 0) continue;
    room.fire = Math.min(FULL, room.fire + at(growth, index));
    room.smoke = Math.min(FULL, room.smoke + room.fire);
    if (depthOf(conditions, aboard, index) >= DEPTH.quenches) putOut(room);
    if (room.fire < FIRE.spreads) continue;
    for (const { door, to } of at(layout.exits, index)) {
      const next = roomAt(rooms, to);
      if (next.fire === 0 && next.heat !== DOUSED)
        next.heat += room.fire >> (doorsClosed[door] || jammed[door] ? 6 : 3);
    }
  }
  for (const room of rooms) {
    if (room.heat < FIRE.heatToCatch) continue;
    room.fire = FIRE.catches;
    room.heat = 0;
  }
}

/** One minute of smoke drifting and thinning. An open vent carries it on, but also draws some of it off. */
export function moveSmoke({ layout, jammed }: Conditions, { rooms, doorsClosed, ventsClosed }: Aboard): void {
  const mix = (a: Room, b: Room, share: number): void => {
    const drift = ((a.smoke - b.smoke) / share) | 0;
    a.smoke -= drift;
    b.smoke += drift;
  };
  for (const { index, a, b } of layout.doors) {
    if (!doorsClosed[index] && !jammed[index]) mix(roomAt(rooms, a), roomAt(rooms, b), 10);
  }
  for (const vent of layout.vents) {
    if (ventsClosed[vent.index]) continue;
    const a = roomAt(rooms, vent.a);
    const b = roomAt(rooms, vent.b);
    mix(a, b, 3);
    a.smoke -= a.smoke >> 5;
    b.smoke -= b.smoke >> 5;
  }
  for (const room of rooms) room.smoke -= (room.smoke + 31) >> 5;
}
