import { lossOf } from '../kit/costs.ts';
import { seedFor } from '../kit/draws.ts';
import { isOpen } from '../kit/tasks.ts';
import { observe } from './evidence.ts';
import { layoutOf, roomOf } from './layout.ts';
import { THICK_SMOKE } from './physics.ts';
import type { Figures, ShipScenario } from './scenario.ts';
import { Simulation } from './simulation.ts';
import { at, hazardKey, type ShipTask, type ShipWorld } from './state.ts';
import { truthOf } from './views.ts';

export const LOSS_WEIGHTS = {
  unmustered: 20,
  exposure: 1,
  peakWater: 2,
  ingress: 1,
  flooded: 50,
  fireDamage: 20,
  smoke: 1,
  teamRisk: 5,
  blackout: 2,
} as const;

export function openWorld(scenario: ShipScenario, seed: number): ShipWorld {
  const { minutes, decks, compartments, musterStation, doors, vents, circuits, pumps, teams, targets } = scenario;
  const site = { minutes, decks, compartments, musterStation, doors, vents, circuits, pumps, teams, targets };
  return {
    site,
    aboard: {
      minute: 0,
      rooms: compartments.map(({ people }) => ({
        water: 0,
        leak: 0,
        fire: 0,
        smoke: 0,
        heat: 0,
        people,
        everFlooded: false,
      })),
      doorsClosed: doors.map(({ closed }) => closed),
      ventsClosed: vents.map(() => false),
      circuitsOff: circuits.map(() => false),
      teams: teams.map((team) => roomOf(layoutOf(site), team.at)),
      worked: {},
      finished: [],
      totals: { peakWater: 0, ingress: 0, fireDamage: 0, smoke: 0, teamRisk: 0, exposure: 0, blackout: 0 },
    },
    events: [],
    doubts: [],
    tasks: [],
    outOfService: [],
    observations: scenario.observations.map(observe),
    observationIds: scenario.observations.map(({ id }) => id),
    struck: [],
    alarmed: [],
    visits: [],
    snags: [],
    newsCount: 0,
    committed: null,
    ...(scenario.position && { position: scenario.position }),
    realisedSeed: seedFor('realised', seed),
  };
}

export function advanceWorld(from: ShipWorld, toSeconds: number): ShipWorld {
  const minute = Math.min(Math.floor(toSeconds / 60), from.site.minutes);
  let world = from;
  while (world.aboard.minute < minute) world = nextMinute(world);
  return world;
}

export function nextMinute(world: ShipWorld): ShipWorld {
  const { site, doubts, snags } = world;
  const open = world.tasks.filter((task) => isOpen(task) && !snags.some((snag) => snag.task === task.id));
  const { aboard, efforts, visitors } = new Simulation(truthOf(world), open).runTo(world.aboard.minute + 1);

  const tasks = world.tasks.map((task): ShipTask => {
    const effort = efforts[open.indexOf(task)];
    if (!effort || effort.startedAt === null) return task;
    return { ...task, status: effort.doneAt === null ? 'in-progress' : 'done' };
  });
  const stuck = efforts.flatMap(({ snag, waiting }, index) =>
    snag && !waiting ? [{ task: at(open, index).id, note: snag.message }] : [],
  );
  const visits = doubts.flatMap(({ compartment }) => {
    const team = site.teams[visitors[roomOf(layoutOf(site), compartment)] ?? -1]?.id;
    return world.visits.find((visit) => visit.compartment === compartment) ?? (team ? { compartment, team } : []);
  });
  const reached = site.compartments.flatMap(({ id }, room) => [
    ...(at(aboard.rooms, room).fire > 0 ? [hazardKey('fire', id)] : []),
    ...(at(aboard.rooms, room).smoke >= THICK_SMOKE ? [hazardKey('smoke', id)] : []),
  ]);
  return {
    ...world,
    aboard,
    tasks,
    visits,
    snags: [...snags, ...stuck],
    struck: [...new Set([...world.struck, ...reached])],
  };
}

/** The realised figures so far. */
export function outcomeOf(world: ShipWorld): Omit<Figures, 'unchecked'> & { tasksDone: number; loss: number } {
  const { unchecked: _ofBeliefs, ...figures } = new Simulation(truthOf(world), []).figures();
  const loss = Math.round(lossOf(LOSS_WEIGHTS, figures));
  return { ...figures, tasksDone: world.tasks.filter(({ status }) => status === 'done').length, loss };
}
