import { type Die, dieFrom, seedFor } from '../kit/draws.ts';
import { scenarioSchema } from './references.ts';
import type { ShipScenario } from './scenario.ts';
import type { ShipEvidence } from './schema.ts';
import { at } from './state.ts';

const DISRUPTIONS = ['second-leak', 'second-fire', 'team-down', 'pump-failure', 'false-alarm'] as const;

type Disruption = (typeof DISRUPTIONS)[number];

const LOWER = ['steering-gear', 'engine-room', 'generator-room', 'workshop', 'forward-hold'];
const MAIN = ['aft-cabins', 'galley', 'dining-room', 'saloon', 'forward-cabins'];
const TEAMS = ['alpha', 'bravo', 'charlie'];

const between = (die: Die, least: number, most: number): number => least + die(most - least + 1);
const oneOf = <Item>(die: Die, items: readonly Item[]): Item => at(items, die(items.length));

/**
 * A ferry of the preset's size, with a leak below and a fire elsewhere. A third of the fires are wrongly denied. The ship
 * does not depend on the disruption. No planner sets the targets, so some ships cannot meet them.
 */
export function generateScenario(seed: number, disruption?: Disruption): ShipScenario {
  const die = dieFrom(seedFor('ship', seed));
  const frames = [0];
  for (const _bay of LOWER) frames.push(at(frames, frames.length - 1) + between(die, 4, 6));
  const bays = (first: number, last: number): { from: number; to: number } => ({
    from: at(frames, first),
    to: at(frames, last + 1),
  });
  const circuitOf = (bay: number): string => (bay <= 2 ? 'main' : 'hotel');
  const compartments = [
    { id: 'muster-station', deck: 'boat-deck', ...bays(0, 1) },
    { id: 'lounge', deck: 'boat-deck', ...bays(2, 3), people: between(die, 10, 30) },
    ...MAIN.map((id, bay) => ({
      id,
      deck: 'main-deck',
      ...bays(bay, bay),
      ...(id === 'galley' ? { circuit: 'hotel' } : { people: between(die, 5, 30) }),
    })),
    ...LOWER.map((id, bay) => ({
      id,
      deck: 'lower-deck',
      ...bays(bay, bay),
      ...(bay >= 1 && bay <= 3 && { circuit: circuitOf(bay) }),
    })),
  ].map((compartment) => ({ ...compartment, camera: die(2) === 0 }));

  const inLine = (ids: string[], name: string, watertight: boolean): object[] =>
    ids.slice(1).map((id, bay) => ({ id: `${name}-${bay + 1}`, between: [ids[bay], id], watertight }));
  const [aft, forward] = [between(die, 0, 1), between(die, 3, 4)];
  const doors = [
    { id: 'lounge-door', between: ['muster-station', 'lounge'] },
    { id: 'aft-stairs', between: ['muster-station', 'aft-cabins'] },
    { id: 'main-stairs', between: ['lounge', oneOf(die, ['dining-room', 'saloon'])] },
    { id: 'aft-ladder', between: [MAIN[aft], LOWER[aft]] },
    { id: 'forward-ladder', between: [MAIN[forward], LOWER[forward]] },
    ...inLine(MAIN, 'door', false),
    ...inLine(LOWER, 'wt', true),
  ];

  const leak = oneOf(die, LOWER.slice(0, 4));
  const fire = oneOf(
    die,
    ['engine-room', 'generator-room', 'workshop', 'galley'].filter((id) => id !== leak),
  );
  const spared = LOWER.filter((id) => id !== leak && id !== fire);
  const observations = [
    { agent: 'flood-analyst', fact: { kind: 'leak-rate', compartment: leak, tonnesPerMinute: between(die, 4, 12) } },
    { agent: 'fire-analyst', fact: { kind: 'fuel-load', compartment: die(2) ? fire : oneOf(die, spared) } },
    {
      agent: 'response-planner',
      fact: { kind: 'door-jammed', door: oneOf(die, ['aft-ladder', 'forward-ladder', 'main-stairs']) },
    },
    { agent: 'commander', fact: { kind: 'people', compartment: oneOf(die, spared), people: between(die, 3, 10) } },
  ].map((observation) => ({ id: `seen-by-${observation.agent}`, ...observation }));
  const alarms = [
    { id: 'bilge-alarm', kind: 'sensor', sensor: 'bilge', compartment: leak },
    { id: 'heat-alarm', kind: 'sensor', sensor: 'thermal', compartment: fire },
    ...(die(3) === 0 ? [{ id: 'denial', kind: 'report', from: 'Steward', text: `No fire in the ${fire}.` }] : []),
  ];

  const ship = {
    domain: 'ship',
    name: `Generated ship ${seed}${disruption ? `, ${disruption}` : ''}`,
    seed,
    decks: ['boat-deck', 'main-deck', 'lower-deck'],
    musterStation: 'muster-station',
    compartments,
    doors,
    vents: [1, 2, 3].map((bay) => ({ id: `trunk-${bay}`, between: [LOWER[bay], MAIN[bay]] })),
    circuits: ['main', 'hotel'],
    pumps: [
      {
        id: 'main-pump',
        at: 'engine-room',
        circuit: 'main',
        tonnesPerMinute: between(die, 4, 6),
        drains: LOWER.slice(0, 3),
      },
      {
        id: 'forward-pump',
        at: 'forward-hold',
        circuit: 'hotel',
        tonnesPerMinute: between(die, 2, 4),
        drains: LOWER.slice(3),
      },
    ],
    teams: TEAMS.map((id) => ({ id, at: oneOf(die, ['muster-station', 'lounge', ...MAIN]) })),
    observations,
  };
  const later = disruption ? [{ atSeconds: 60 * between(die, 3, 8), evidence: newsOf(disruption, die, spared) }] : [];
  return scenarioSchema.parse({
    ...ship,
    script: [...alarms.map((evidence) => ({ atSeconds: 0, evidence })), ...later],
  });
}

function newsOf(id: Disruption, die: Die, spared: string[]): ShipEvidence {
  const compartment = oneOf(die, spared);
  switch (id) {
    case 'second-leak':
      return { id, kind: 'breach', compartment, tonnesPerMinute: between(die, 4, 9) };
    case 'second-fire':
      return { id, kind: 'report', from: 'Bosun', text: `Flames in the ${compartment}.` };
    case 'team-down':
      return { id, kind: 'out-of-service', unit: oneOf(die, TEAMS) };
    case 'pump-failure':
      return { id, kind: 'out-of-service', unit: 'main-pump' };
    case 'false-alarm':
      return { id, kind: 'sensor', sensor: 'thermal', compartment, alarm: true, mistaken: true };
  }
}
