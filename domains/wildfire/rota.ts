import type { Route, SearchRequest } from '../../protocol/domain.ts';
import type { Conditions } from './conditions.ts';
import type { Die } from './draws.ts';
import { waitingAt } from './figures.ts';
import { startOf } from './orders.ts';
import { type Plan, type Trip, WILDFIRE_LIMITS } from './schema.ts';
import { peopleMoved, type Unit } from './state.ts';
import { LOADING_MINUTES, UNLOADING_MINUTES } from './traffic.ts';

/** `route` counts along the routes on offer, from the quickest. */
type Stop = { to: string; route: number; crew?: string };

/** Stops that make sense only together, such as a community and then a shelter. */
export type Job = Stop[];

/** The form in which the search works on a plan: a list of jobs for each of `Dispatcher.units`. */
export type Rota = Job[][];

const stopAt = (to: string): Stop => ({ to, route: 0 });

/** Knows what each unit could be asked to do, and turns rotas into plans. */
export class Dispatcher {
  /** Those that can take orders. */
  readonly units: Unit[];
  /** The communities where people wait. */
  readonly communities: string[];
  readonly #conditions: Conditions;
  readonly #shelters: string[];
  readonly #lines: string[];
  readonly #findRoutes: SearchRequest['findRoutes'];
  readonly #routes = new Map<string, Map<string, Route[]>>();

  constructor(conditions: Conditions, findRoutes: SearchRequest['findRoutes']) {
    const { field, site } = conditions.view;
    this.#conditions = conditions;
    this.#findRoutes = findRoutes;
    this.units = field.units.filter(({ id, inService }) => inService && conditions.crews.get(id)?.engine !== false);
    this.communities = site.communities.map(({ id }) => id).filter((id) => waitingAt(conditions, field, id) > 0);
    this.#shelters = site.shelters.map(({ id }) => id);
    this.#lines = site.lines.map(({ id }) => id);
  }

  planOf(rota: Rota): Plan {
    const orders = this.units.map((unit, index) => {
      const trips: Trip[] = [];
      let from = startOf(unit);
      for (const job of rota[index] ?? []) {
        for (const [place, { to, route, crew }] of job.entries()) {
          const routes = this.#routesBetween(from, to);
          const via = routes[route % routes.length]?.via ?? [];
          const alreadyWithCrew = from === to && job[place + 1]?.crew !== undefined;
          if (!alreadyWithCrew) trips.push(crew === undefined ? { to, via } : { to, via, crew });
          from = to;
        }
      }
      return { unit: unit.id, trips: trips.slice(0, WILDFIRE_LIMITS.tripsPerUnit) };
    });
    return { orders };
  }

  /** Every way in which a unit can get a line cut: by going there, or by carrying a crew there. */
  lineJobs({ id }: Unit): Job[] {
    const { crews, vehicles, view } = this.#conditions;
    if (crews.has(id)) return this.#lines.map((line) => [stopAt(line)]);
    if (!vehicles.get(id)?.carriesCrew) return [];
    const riders = view.field.units.filter(
      (crew) => crews.get(crew.id)?.engine === false && crew.inService && crew.duty !== 'riding',
    );
    return riders.flatMap((crew) => this.#lines.map((line) => [stopAt(crew.at), { ...stopAt(line), crew: crew.id }]));
  }

  randomJob(unit: Unit, die: Die): Job {
    const lineJobs = this.lineJobs(unit);
    if (this.#conditions.crews.has(unit.id) || (lineJobs.length > 0 && die(3) === 0)) {
      return lineJobs[die(lineJobs.length)] ?? [];
    }
    const pickups = [1, 1, 1, 1, 2, 2, 0][die(7)] ?? 1;
    const lists = [...Array.from({ length: pickups }, () => this.communities), this.#shelters];
    return lists.flatMap((list) => list[die(list.length)] ?? []).map(stopAt);
  }

  /** The indexes of the units, this one among them, that could do its job. */
  peersFor(unit: Unit, job: Job): number[] {
    const { crews } = this.#conditions;
    const ferrying = job.some(({ crew }) => crew !== undefined);
    return this.units.flatMap((other, index) =>
      (ferrying ? other === unit : crews.has(other.id) === crews.has(unit.id)) ? [index] : [],
    );
  }

  /** Another place of the same kind. */
  randomPeer(place: string, die: Die): string {
    const peers = [this.communities, this.#shelters, this.#lines].find((list) => list.includes(place)) ?? [];
    return peers[die(peers.length)] ?? place;
  }

  /** Adds runs to a rota until the communities are empty, in this order, each by the vehicle that is free first. */
  evacuate(rota: Rota, order: string[]): Rota {
    const { vehicles, places, view } = this.#conditions;
    const waiting = new Map(order.map((id) => [id, waitingAt(this.#conditions, view.field, id)]));
    const room = new Map([...places].map(([id, all]) => [id, all - peopleMoved(view.field.arrivals, id)]));
    const take = (stock: Map<string, number>, id: string, most: number): number => {
      const taken = Math.min(most, stock.get(id) ?? 0);
      stock.set(id, (stock.get(id) ?? 0) - taken);
      return taken;
    };
    const runners = this.units.map((unit, index) => {
      const { seats = 0, rangeMinutes = 0 } = vehicles.get(unit.id) ?? {};
      const at = startOf(unit);
      const ahead = this.#minutes(unit.at, at);
      const free = Math.max(view.minute, unit.readyAt) + ahead;
      const boarding = unit.route && unit.trips[0]?.crew === undefined ? take(waiting, at, seats - unit.aboard) : 0;
      const aboard = unit.aboard + boarding - (unit.route ? take(room, at, unit.aboard) : 0);
      const jobs: Job[] = [];
      const runner = { seats, at, free, aboard, range: rangeMinutes - unit.drivenMinutes - ahead, jobs };
      for (const job of rota[index] ?? []) this.#assign(runner, job);
      return runner;
    });

    for (let active = runners.filter(({ seats }) => seats > 0); active.length > 0; ) {
      const runner = active.reduce((a, b) => (b.free < a.free ? b : a));
      const reachable = order.filter((id) => waiting.get(id) && this.#minutes(runner.at, id) < Infinity);
      const community = runner.aboard > 0 ? undefined : reachable[0];
      const load = community ? Math.min(runner.seats, waiting.get(community) ?? 0) : runner.aboard;
      const [shelter] = this.#shelters
        .filter((id) => (room.get(id) ?? 0) >= load)
        .sort((a, b) => this.#minutes(community ?? runner.at, a) - this.#minutes(community ?? runner.at, b));
      if (load > 0 && shelter && this.#assign(runner, (community ? [community, shelter] : [shelter]).map(stopAt))) {
        if (community) take(waiting, community, load);
        take(room, shelter, load);
        runner.aboard = 0;
      } else active = active.filter((other) => other !== runner);
    }
    return runners.map(({ jobs, seats }, index) => (seats > 0 ? jobs : (rota[index] ?? [])));
  }

  /** Gives the vehicle the job if, by a rough count, it has the time and the fuel. */
  #assign(runner: { at: string; free: number; range: number; jobs: Job[] }, job: Job): boolean {
    const driving = job.reduce((total, { to }, index) => total + this.#minutes(job[index - 1]?.to ?? runner.at, to), 0);
    const arrival = runner.free + driving + LOADING_MINUTES;
    if (driving > runner.range || arrival >= this.#conditions.view.site.minutes) return false;
    runner.jobs.push(job);
    runner.at = job.at(-1)?.to ?? runner.at;
    runner.free = arrival + UNLOADING_MINUTES;
    runner.range -= driving;
    return true;
  }

  #minutes(from: string, to: string): number {
    return (this.#routesBetween(from, to)[0]?.seconds ?? Infinity) / 60;
  }

  #routesBetween(from: string, to: string): Route[] {
    const known = this.#routes.get(from) ?? new Map<string, Route[]>();
    const routes = known.get(to) ?? (from === to ? [{ via: [], seconds: 0 }] : this.#findRoutes(from, to));
    this.#routes.set(from, known.set(to, routes));
    return routes;
  }
}
