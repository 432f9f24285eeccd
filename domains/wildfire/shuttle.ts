import { waitingAt } from './figures.ts';
import { startOf } from './orders.ts';
import { type Dispatcher, type Job, type Rota, stopAt } from './rota.ts';
import { peopleMoved, type Unit } from './state.ts';
import { LOADING_MINUTES, UNLOADING_MINUTES } from './traffic.ts';

/** A rough count of where a vehicle stands after the jobs that it has so far. */
interface Runner {
  seats: number;
  aboard: number;
  at: string;
  freeAt: number;
  rangeMinutes: number;
  jobs: Job[];
}

/** People who wait by community, or free places by shelter. */
type Stock = Map<string, number>;

/** Adds runs to a rota until the communities are empty, in this order, each by the vehicle that is free first. */
export function withEvacuation(dispatcher: Dispatcher, rota: Rota, order: string[]): Rota {
  const { conditions, units } = dispatcher;
  const { field } = conditions.view;
  const waiting: Stock = new Map(order.map((id) => [id, waitingAt(conditions, field, id)]));
  const room: Stock = new Map([...conditions.places].map(([id, all]) => [id, all - peopleMoved(field.arrivals, id)]));
  const runners = units.map((unit, index) => {
    const runner = runnerOf(dispatcher, unit, waiting, room);
    for (const job of rota[index] ?? []) assign(dispatcher, runner, job);
    return runner;
  });
  for (let active = runners.filter(({ seats }) => seats > 0); active.length > 0; ) {
    const runner = active.reduce((a, b) => (b.freeAt < a.freeAt ? b : a));
    if (!addRun(dispatcher, runner, waiting, room)) active = active.filter((other) => other !== runner);
  }
  return runners.map(({ jobs }) => jobs);
}

/** It counts the trip under way as done. */
function runnerOf(dispatcher: Dispatcher, unit: Unit, waiting: Stock, room: Stock): Runner {
  const { vehicles, view } = dispatcher.conditions;
  const { seats = 0, rangeMinutes = Infinity } = vehicles.get(unit.id) ?? {};
  const at = startOf(unit);
  const ahead = dispatcher.minutesBetween(unit.at, at);
  const moves = unit.route !== null && unit.trips[0]?.crew === undefined;
  return {
    seats,
    aboard: unit.aboard + (moves ? take(waiting, at, seats - unit.aboard) - take(room, at, unit.aboard) : 0),
    at,
    freeAt: Math.max(view.minute, unit.readyAt) + ahead,
    rangeMinutes: rangeMinutes - unit.drivenMinutes - ahead,
    jobs: [],
  };
}

function addRun(dispatcher: Dispatcher, runner: Runner, waiting: Stock, room: Stock): boolean {
  const needsRide = ([id, people]: [string, number]): boolean =>
    people > 0 && dispatcher.minutesBetween(runner.at, id) < Infinity;
  const [community, people = 0] = (runner.aboard === 0 && [...waiting].find(needsRide)) || [];
  const load = runner.aboard + Math.min(runner.seats, people);
  const minutesTo = (id: string): number => dispatcher.minutesBetween(community ?? runner.at, id);
  const [shelter] = [...room.keys()]
    .filter((id) => (room.get(id) ?? 0) >= load)
    .sort((a, b) => minutesTo(a) - minutesTo(b));
  if (load === 0 || shelter === undefined) return false;
  if (!assign(dispatcher, runner, (community ? [community, shelter] : [shelter]).map(stopAt))) return false;
  if (community) take(waiting, community, load);
  take(room, shelter, load);
  runner.aboard = 0;
  return true;
}

/** Gives the unit the job if it seems to have the time and the fuel. */
function assign(dispatcher: Dispatcher, runner: Runner, job: Job): boolean {
  const legs = job.map(({ to }, index) => dispatcher.minutesBetween(job[index - 1]?.to ?? runner.at, to));
  const driving = legs.reduce((a, b) => a + b, 0);
  const arrival = runner.freeAt + driving + LOADING_MINUTES;
  if (driving > runner.rangeMinutes || arrival >= dispatcher.conditions.view.site.minutes) return false;
  runner.jobs.push(job);
  runner.at = job.at(-1)?.to ?? runner.at;
  runner.freeAt = arrival + UNLOADING_MINUTES;
  runner.rangeMinutes -= driving;
  return true;
}

function take(stock: Stock, id: string, most: number): number {
  const left = stock.get(id) ?? 0;
  if (left <= 0) return 0;
  stock.set(id, Math.max(0, left - most));
  return Math.min(left, most);
}
