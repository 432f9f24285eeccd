import { sum } from 'd3-array';
import { lossOf } from '../kit/costs.ts';
import { seedFor } from '../kit/draws.ts';
import { conditionsOf } from './conditions.ts';
import { observe } from './evidence.ts';
import { dangerOf, figuresOf } from './figures.ts';
import { spread } from './fire.ts';
import { cellAt, landOf } from './land.ts';
import { HOLD } from './orders.ts';
import type { Figures, WildfireScenario } from './scenario.ts';
import type { Plan } from './schema.ts';
import { UNLIT, type Unit, type WildfireView, type WildfireWorld } from './state.ts';
import { Traffic, withOrders } from './traffic.ts';

export const LOSS_WEIGHTS = { unsheltered: 100, exposure: 1, delay: 10, burned: 1, crewRisk: 10, fuel: 1 } as const;

export function openWorld(scenario: WildfireScenario, seed: number): WildfireWorld {
  const { minutes, map, communities, shelters, junctions, lines, roads, vehicles, crews, targets } = scenario;
  const site = { minutes, map, communities, shelters, junctions, lines, roads, vehicles, crews, targets };
  const land = landOf(site);
  const alight = new Set(scenario.ignitions.map((point) => cellAt(land, point)));
  const idle = { readyAt: 0, trips: [], route: null, inService: true, aboard: 0, drivenMinutes: 0 };
  const units = [
    ...vehicles.map(({ id, at }): Unit => ({ id, at, ...idle, duty: null })),
    ...crews.map(({ id, at }): Unit => ({ id, at, ...idle, duty: land.lineCells.has(at) ? 'cutting' : null })),
  ];
  return {
    known: {
      site,
      minute: 0,
      wind: scenario.wind,
      closedRoads: roads.filter(({ closed }) => closed).map(({ id }) => id),
      fire: {
        litAt: Array.from(land.kindling, (_kindling, cell) => (alight.has(cell) ? 0 : UNLIT)),
        heat: Array.from(land.kindling, () => 0),
      },
      field: { units, drives: [], cuts: [], pickups: [], arrivals: [] },
      forecastSeed: seedFor('forecast', seed),
      facts: [],
    },
    observations: scenario.observations.map(observe),
    observationIds: scenario.observations.map(({ id }) => id),
    ...(scenario.bounds && { bounds: scenario.bounds }),
    realisedSeed: seedFor('realised', seed),
    committed: null,
  };
}

/** The view of somebody who knows every observation. */
export function truthOf({ known, observations }: WildfireWorld): WildfireView {
  return { ...known, facts: observations.map(({ fact }) => fact) };
}

export function commitPlan(world: WildfireWorld, plan: Plan): WildfireWorld {
  const { field } = world.known;
  const units = field.units.map((unit) => withOrders(unit, plan));
  return { ...world, committed: plan, known: { ...world.known, field: { ...field, units } } };
}

export function advanceWorld(world: WildfireWorld, toSeconds: number): WildfireWorld {
  const { known } = world;
  const minute = Math.min(Math.floor(toSeconds / 60), known.site.minutes);
  if (minute <= known.minute) return world;
  const conditions = conditionsOf(truthOf(world));
  const { field } = new Traffic(conditions, HOLD, minute);
  const { litAt, heat } = spread(conditions, field.cuts, world.realisedSeed, minute);
  // A change of wind is no secret once it has happened.
  const blown = [...conditions.winds].filter(([from]) => from <= minute).sort(([a], [b]) => a - b);
  const wind = blown.at(-1)?.[1] ?? known.wind;
  return {
    ...world,
    known: { ...known, minute, wind, field, fire: { litAt: [...litAt], heat: [...heat] } },
    observations: world.observations.filter(({ fact }) => fact.kind !== 'wind-change' || fact.atMinute > minute),
  };
}

/** The realised figures so far. */
export function outcomeOf(world: WildfireWorld): Omit<Figures, 'shelterLoad'> & { sheltered: number; loss: number } {
  const { field, fire, minute } = world.known;
  const conditions = conditionsOf(truthOf(world));
  const danger = dangerOf(conditions.land, fire.litAt, field.cuts, minute);
  const { shelterLoad: _ofTripsToCome, ...figures } = figuresOf(conditions, field, danger, minute);
  return {
    sheltered: sum(field.arrivals, ({ people }) => people),
    ...figures,
    loss: Math.round(lossOf(LOSS_WEIGHTS, figures)),
  };
}
