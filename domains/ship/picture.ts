import { sameJson } from '../../protocol/canonical.ts';
import { type Conditions, conditionsOf } from './conditions.ts';
import { HOLD, misorders, normalisePlan, ordersOf } from './orders.ts';
import { depthOf, stoppageOf } from './physics.ts';
import type { ShipMoment, ShipPicture } from './picture-types.ts';
import type { Plan } from './schema.ts';
import { Simulation } from './simulation.ts';
import { at, FULL, type ShipView, type ShipWorld, TONNE } from './state.ts';
import { truthOf } from './views.ts';
import { nameOf } from './vocabulary.ts';
import { describeOrder } from './wording.ts';

export function pictureOf(world: ShipWorld, shared: ShipView, plan: Plan | null): ShipPicture {
  const { site } = world;
  const [truth, believed] = [truthOf(world), conditionsOf(shared)];
  return {
    decks: site.decks,
    compartments: site.compartments.map((place) => {
      const { id, deck, from, to, camera, circuit = null } = place;
      return { id, name: nameOf(place), deck: site.decks.indexOf(deck), from, to, camera, circuit };
    }),
    musterStation: site.musterStation,
    doors: site.doors.map(({ id, between, watertight }) => ({ id, between, watertight })),
    vents: site.vents,
    circuits: site.circuits,
    pumps: site.pumps.map(({ id, at: place, circuit }) => ({ id, at: place, circuit })),
    teams: site.teams.map(({ id }) => id),
    doubts: believed.doubts.map(({ reportId: _reportId, ...doubt }) => doubt),
    now: momentOf(truth, new Simulation(truth, ordersOf(world, HOLD))),
    forecast: forecastOf(
      believed,
      plan === null || sameJson(plan, world.committed) ? HOLD : normalisePlan(shared, plan),
    ),
  };
}

function forecastOf(conditions: Conditions, plan: Plan): ShipMoment[] {
  const { view } = conditions;
  const orders = ordersOf(view, plan);
  if (!plan.carryOn && misorders(view, orders).length > 0) return [];
  const simulation = new Simulation(conditions, orders);
  const { minute } = view.aboard;
  return Array.from({ length: view.site.minutes - minute }, (_none, step) =>
    momentOf(conditions, simulation.runTo(minute + step + 1)),
  );
}

function momentOf(conditions: Conditions, simulation: Simulation): ShipMoment {
  const { layout, jammed, teamsOut, view } = conditions;
  const { aboard, efforts } = simulation;
  const listed = view.site.compartments.reduce((sum, { people }) => sum + people, 0);
  const souls = view.facts.reduce((sum, fact) => sum + (fact.kind === 'people' ? fact.people : 0), listed);
  return {
    minute: aboard.minute,
    rooms: aboard.rooms.map(({ water, fire, smoke, leak }, room) => ({
      tonnes: Math.round(water / TONNE),
      depth: depthOf(conditions, aboard, room) / FULL,
      fire: fire / FULL,
      smoke: smoke / FULL,
      leaking: leak > 0,
      people: room === layout.station ? souls - simulation.figures().unmustered : simulation.peopleIn(room),
    })),
    doors: aboard.doorsClosed.map((closed, door) => (jammed[door] ? 'jammed' : closed ? 'closed' : 'open')),
    ventsClosed: [...aboard.ventsClosed],
    circuitsOff: [...aboard.circuitsOff],
    pumps: layout.pumps.map((_pump, index) => stoppageOf(conditions, aboard, index) ?? 'running'),
    teams: view.site.teams.map(({ id }, team) => {
      const job = efforts.find(
        ({ order, doneAt, snag, waiting }) => order.team === id && doneAt === null && (!snag || waiting),
      );
      const inService = !teamsOut[team];
      return {
        at: at(view.site.compartments, at(aboard.teams, team)).id,
        doing: job && inService ? describeOrder(job.order) : null,
        inService,
      };
    }),
  };
}
