import type { Route, SearchRequest } from '../../protocol/domain.ts';
import type { Die } from '../kit/draws.ts';
import type { Conditions } from './conditions.ts';
import { waitingAt } from './figures.ts';
import { startOf } from './orders.ts';
import { type Plan, type Trip, WILDFIRE_LIMITS } from './schema.ts';
import type { Unit } from './state.ts';

/** `route` counts along the routes on offer, from the quickest. */
type Stop = { to: string; route: number; crew?: string };

/** Stops that make sense only together, such as a community and then a shelter. */
export type Job = Stop[];

/** The form in which the search works on a plan: a list of jobs for each of `Dispatcher.units`. */
export type Rota = Job[][];

export const stopAt = (to: string): Stop => ({ to, route: 0 });

/** Knows what each unit could be asked to do, and turns rotas into plans. */
export class Dispatcher {
  /** Those that can take orders. */
  readonly units: Unit[];
  /** The communities where people wait. */
  readonly communities: string[];
  readonly conditions: Conditions;
  readonly #shelters: string[];
  readonly #lines: string[];
  readonly #findRoutes: SearchRequest['findRoutes'];
  readonly #routes = new Map<string, Map<string, Route[]>>();

  constructor(conditions: Conditions, findRoutes: SearchRequest['findRoutes']) {
    const { field, site } = conditions.view;
    this.conditions = conditions;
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
          const needless = from === to && crew === undefined && (place > 0 || job[1]?.crew !== undefined);
          if (!needless) trips.push(crew === undefined ? { to, via } : { to, via, crew });
          from = to;
        }
      }
      return { unit: unit.id, trips: trips.slice(0, WILDFIRE_LIMITS.tripsPerUnit) };
    });
    return { orders };
  }

  /** Every way in which a unit can get a line cut: by going there, or by carrying a crew there. */
  lineJobs({ id }: Unit): Job[] {
    const { crews, vehicles, view } = this.conditions;
    if (crews.has(id)) return this.#lines.map((line) => [stopAt(line)]);
    if (!vehicles.get(id)?.carriesCrew) return [];
    const riders = view.field.units.filter(
      (crew) => crews.get(crew.id)?.engine === false && crew.inService && crew.duty !== 'riding',
    );
    return riders.flatMap((crew) => this.#lines.map((line) => [stopAt(crew.at), { ...stopAt(line), crew: crew.id }]));
  }

  randomJob(unit: Unit, die: Die): Job {
    const lineJobs = this.lineJobs(unit);
    if (this.conditions.crews.has(unit.id) || (lineJobs.length > 0 && die(3) === 0)) {
      return lineJobs[die(lineJobs.length)] ?? [];
    }
    const pickups = [1, 1, 1, 1, 2, 2, 0][die(7)] ?? 1;
    const lists = [...Array.from({ length: pickups }, () => this.communities), this.#shelters];
    return lists.flatMap((list) => list[die(list.length)] ?? []).map(stopAt);
  }

  /** The indexes of the units, this one among them, that could do its job. */
  peersFor(unit: Unit, job: Job): number[] {
    const { crews } = this.conditions;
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

  /** The orders that the units already have, on the quickest routes. A job ends where a load is set down. */
  standingRota(): Rota {
    return this.units.map((unit) => {
      const jobs: Job[] = [[]];
      for (const { to, crew } of unit.trips.slice(unit.route ? 1 : 0)) {
        jobs.at(-1)?.push(crew === undefined ? stopAt(to) : { ...stopAt(to), crew });
        if (this.#shelters.includes(to) || this.#lines.includes(to)) jobs.push([]);
      }
      return jobs.filter((job) => job.length > 0);
    });
  }

  minutesBetween(from: string, to: string): number {
    return (this.#routesBetween(from, to)[0]?.seconds ?? Infinity) / 60;
  }

  #routesBetween(from: string, to: string): Route[] {
    const known = this.#routes.get(from) ?? new Map<string, Route[]>();
    const routes = known.get(to) ?? (from === to ? [{ via: [], seconds: 0 }] : this.#findRoutes(from, to));
    this.#routes.set(from, known.set(to, routes));
    return routes;
  }
}
