import type { Site } from './scenario.ts';
import { at, TONNE } from './state.ts';

const KILOGRAMS_PER_FRAME = 20 * TONNE;

/** Two compartments by index. In a stair, `a` is the upper one. */
export interface Link {
  index: number;
  a: number;
  b: number;
  stair: boolean;
}

/** A site with its names turned into indexes, which is what the simulator runs on. */
export interface Layout {
  site: Site;
  rooms: Map<string, number>;
  capacity: number[];
  /** Of each compartment, or -1. */
  circuit: number[];
  doors: Link[];
  vents: Link[];
  /** The doors of each compartment. */
  exits: { door: number; to: number }[][];
  pumps: { at: number; circuit: number; drains: number[] }[];
  station: number;
}

const layouts = new WeakMap<Site, Layout>();

export function layoutOf(site: Site): Layout {
  const layout = layouts.get(site) ?? lay(site);
  layouts.set(site, layout);
  return layout;
}

export function roomOf({ rooms }: Layout, id: string): number {
  return rooms.get(id) ?? -1;
}

function lay(site: Site): Layout {
  const rooms = new Map(site.compartments.map(({ id }, index) => [id, index]));
  const room = (id: string): number => rooms.get(id) ?? -1;
  const depth = (index: number): number => site.decks.indexOf(at(site.compartments, index).deck);
  const link = ({ between }: { between: [string, string] }, index: number): Link => {
    const [a, b] = [room(between[0]), room(between[1])];
    return depth(a) > depth(b) ? { index, a: b, b: a, stair: true } : { index, a, b, stair: depth(a) < depth(b) };
  };
  const doors = site.doors.map(link);
  return {
    site,
    rooms,
    capacity: site.compartments.map(({ from, to }) => (to - from) * KILOGRAMS_PER_FRAME),
    circuit: site.compartments.map(({ circuit }) => site.circuits.indexOf(circuit ?? '')),
    doors,
    vents: site.vents.map(link),
    exits: site.compartments.map((_place, index) =>
      doors.flatMap(({ a, b }, door) => (a === index || b === index ? [{ door, to: a + b - index }] : [])),
    ),
    pumps: site.pumps.map((pump) => ({
      at: room(pump.at),
      circuit: site.circuits.indexOf(pump.circuit),
      drains: pump.drains.map(room),
    })),
    station: room(site.musterStation),
  };
}
