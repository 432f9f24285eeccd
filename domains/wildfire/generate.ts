import { type Die, dieFrom, seedFor } from '../kit/draws.ts';
import { HECTARES_PER_CELL } from './land.ts';
import { scenarioSchema } from './references.ts';
import type { WildfireScenario } from './scenario.ts';
import { COMPASS, type Fact, type Point, type WildfireEvidence, type Wind } from './schema.ts';

export const DISRUPTIONS = ['wind-shift', 'road-closed', 'ignition', 'out-of-service'] as const;

type Disruption = (typeof DISRUPTIONS)[number];
type Place = { id: string; at: Point };

const WIDTH = 36;
const HEIGHT = 22;
const BANDS = ['north', 'middle', 'south'] as const;

/** Makes the random choices of one map. */
class Chance {
  readonly #die: Die;

  constructor(purpose: string, seed: number) {
    this.#die = dieFrom(seedFor(purpose, seed));
  }

  between(least: number, most: number): number {
    return least + this.#die(most - least + 1);
  }

  oneOf<Item>(items: readonly [Item, ...Item[]]): Item {
    return items[this.#die(items.length)] ?? items[0];
  }

  /** Blowing from the west, turned clockwise by some eighths. */
  wind(turn: number): Wind {
    return { from: COMPASS[(6 + turn) % 8] ?? 'west', kph: this.between(22, 32) };
  }
}

/**
 * A scenario of the presets' size and kind: a fire west of a broken ridge, three communities behind it and shelters in the
 * east. The map does not depend on the disruption. No planner sets the targets, so some maps cannot meet them.
 */
export function generateScenario(seed: number, disruption?: Disruption): WildfireScenario {
  const chance = new Chance('map', seed);
  const ridge = chance.between(12, 15);
  const gaps = [chance.between(6, 7), chance.between(14, 15)] as const;
  const spans = {
    north: [0, gaps[0] - 2],
    middle: [gaps[0] + 1, gaps[1] - 1],
    south: [HEIGHT - 1, gaps[1] + 2],
  } as const;
  const lines = BANDS.map((band) => {
    const [from, to] = spans[band];
    return { id: `${band}-line`, at: { x: ridge, y: from }, to: { x: ridge, y: to } };
  });
  const communities = BANDS.map((band, index) => ({
    id: `${band}-town`,
    at: { x: ridge + chance.between(5, 8), y: 2 + 7 * index + chance.between(0, 3) },
    people: 5 * chance.between(5, 12),
  }));
  const shelters = ['school', 'hall'].map((id, index) => ({
    id,
    at: { x: chance.between(31, 35), y: 3 + 12 * index + chance.between(0, 3) },
    places: 10 * chance.between(12, 16),
  }));
  const junctions = [{ id: 'station', at: { x: chance.between(26, 29), y: chance.between(9, 12) } }];
  const origin = { x: ridge - chance.between(8, 10), y: chance.between(6, 15) };

  return scenarioSchema.parse({
    domain: 'wildfire',
    name: `Generated map ${seed}${disruption ? `, ${disruption}` : ''}`,
    seed,
    map: drawMap(chance, ridge, gaps, origin),
    wind: chance.wind(0),
    ignitions: [origin, { ...origin, x: origin.x + 1 }, { ...origin, y: origin.y + 1 }],
    communities,
    shelters,
    junctions,
    lines,
    roads: layRoads(chance, [...communities, ...shelters, ...junctions, ...lines]),
    vehicles: [
      { id: 'bus-1', at: 'station', seats: 5 * chance.between(6, 7), fuelLitres: 60 },
      { id: 'bus-2', at: chance.oneOf(['school', 'hall']), seats: 5 * chance.between(6, 7), fuelLitres: 60 },
      { id: 'truck', at: 'station', seats: 20, fuelLitres: 40, litresPerHour: 20, carriesCrew: true },
    ],
    crews: [
      { id: 'engine-1', at: 'station', minutesPerCell: chance.between(6, 9) },
      { id: 'engine-2', at: chance.oneOf(['school', 'hall']), minutesPerCell: chance.between(6, 9) },
      { id: 'hand-crew', at: 'station', minutesPerCell: chance.between(3, 5), engine: false },
    ],
    observations: secrets(chance, ridge).map(([agent, fact]) => ({ id: fact.kind, agent, fact })),
    targets: {
      unsheltered: { aspiration: 0, floor: 20 },
      exposure: { aspiration: 0, floor: 3_000 },
      delay: { aspiration: 45, floor: 90 },
      // From half of what lies west of the ridge to more than half of the map.
      burned: { aspiration: ridge * HEIGHT * HECTARES_PER_CELL * 0.5, floor: 1_800 },
      crewRisk: { aspiration: 0, floor: 120 },
      fuel: { aspiration: 85, floor: 160 },
      shelterLoad: { aspiration: 85, floor: 100 },
      finish: { aspiration: 100, floor: 120 },
    },
    script: disruption ? [disrupt(new Chance(disruption, seed), disruption, ridge)] : [],
  });
}

function drawMap(chance: Chance, ridge: number, rocks: readonly [number, number], origin: Point): string {
  const patches = Array.from({ length: 14 }, () => ({
    x: chance.between(0, WIDTH - 1),
    y: chance.between(0, HEIGHT - 1),
    radius: chance.between(2, 4),
    cover: chance.oneOf(['*', '*', 'T']),
  }));
  const coverAt = (x: number, y: number): string => {
    if (Math.abs(x - ridge) <= 1 && [rocks[0] - 1, rocks[0], rocks[1], rocks[1] + 1].includes(y)) return '.';
    if (distance({ x, y }, origin) <= 2) return ',';
    return patches.find((patch) => distance({ x, y }, patch) <= patch.radius)?.cover ?? ',';
  };
  const row = (y: number): string => Array.from({ length: WIDTH }, (_cell, x) => coverAt(x, y)).join('');
  return Array.from({ length: HEIGHT }, (_row, y) => row(y)).join('\n');
}

/** In cells, to within a tenth or so, in whole numbers. */
function distance(a: Point, b: Point): number {
  const [across, down] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
  return Math.max(across, down) + (Math.min(across, down) >> 1);
}

/** Every community has at least three ways out, so no closure and blockage together cut one off. */
const LINKS: [string, string][] = [
  ...BANDS.flatMap((band): [string, string][] => [
    [`${band}-town`, 'station'],
    [`${band}-town`, `${band}-line`],
  ]),
  ['north-town', 'middle-town'],
  ['middle-town', 'south-town'],
  ['north-town', 'school'],
  ['south-town', 'hall'],
  ['station', 'school'],
  ['station', 'hall'],
];

function layRoads(chance: Chance, places: Place[]): object[] {
  const at = (id: string): Point => places.find((place) => place.id === id)?.at ?? { x: 0, y: 0 };
  return LINKS.map(([from, to]) => ({
    id: `${from}.${to}`,
    from,
    to,
    minutes: Math.ceil((distance(at(from), at(to)) * chance.between(6, 9)) / 10),
    capacity: chance.between(2, 3),
  }));
}

const MAIN_ROADS = ['north-town.school', 'south-town.hall', 'middle-town.station', 'north-town.station'] as const;

function secrets(chance: Chance, ridge: number): [string, Fact][] {
  const community = `${chance.oneOf(BANDS)}-town`;
  return [
    ['evacuation', { kind: 'more-people', community, people: 5 * chance.between(2, 5) }],
    [
      'fire-operations',
      chance.oneOf<Fact>([
        { kind: 'wind-change', atMinute: chance.between(25, 45), wind: chance.wind(chance.oneOf([-1, 1])) },
        { kind: 'dry-fuel', around: { x: ridge, y: chance.oneOf([3, 18]) }, radius: 4 },
      ]),
    ],
    [
      'logistics',
      chance.oneOf<Fact>([
        { kind: 'road-blocked', road: chance.oneOf(MAIN_ROADS) },
        { kind: 'low-fuel', vehicle: chance.oneOf(['bus-1', 'bus-2']), litres: chance.between(22, 32) },
        { kind: 'shelter-limit', shelter: chance.oneOf(['school', 'hall']), places: 10 * chance.between(7, 9) },
      ]),
    ],
  ];
}

function disrupt(chance: Chance, id: Disruption, ridge: number): { atSeconds: number; evidence: WildfireEvidence } {
  const evidence: Record<Disruption, WildfireEvidence> = {
    'wind-shift': { id, kind: 'wind-shift', wind: chance.wind(chance.oneOf([-1, 1])) },
    'road-closed': { id, kind: 'road-closed', road: chance.oneOf(MAIN_ROADS) },
    ignition: { id, kind: 'ignition', cells: [{ x: ridge - chance.between(5, 7), y: chance.oneOf([2, 19]) }] },
    'out-of-service': { id, kind: 'out-of-service', unit: chance.oneOf(['engine-1', 'engine-2', 'truck']) },
  };
  return { atSeconds: 60 * chance.between(5, 20), evidence: evidence[id] };
}
