import { dangerOf, waitingAt } from './figures.ts';
import { spread } from './fire.ts';
import { Forecaster } from './forecast.ts';
import { startOf } from './orders.ts';
import { Dispatcher, type Job, type Rota, stopAt } from './rota.ts';
import type { Plan } from './schema.ts';
import { routesOn } from './search.ts';
import { type Field, peopleMoved, UNLIT, type Unit, type WildfireView } from './state.ts';
import { Traffic } from './traffic.ts';

/** Each pair picks a route to the community and one from it, counting from the quickest. */
const ROUTES = [0, 1, 2].flatMap((out) => [0, 1, 2].map((back) => [out, back]));

/**
 * A duty officer's fixed rules, on one forecast of where the fire is heading. Engines take the first line in its path
 * that they can reach ahead of it. The vehicle that is free first goes to the most threatened community where people
 * wait, and on to the nearest shelter with room. No order goes out that the simulator says would fail.
 */
export function standingOrders(view: WildfireView): Plan {
  const officer = new DutyOfficer(view);
  officer.sendEngines();
  officer.evacuate();
  officer.sweep();
  return officer.plan;
}

class DutyOfficer {
  readonly #view: WildfireView;
  readonly #forecaster: Forecaster;
  readonly #dispatcher: Dispatcher;
  readonly #litAt: ArrayLike<number>;
  /** The most threatened first. */
  readonly #communities: string[];
  #rota: Rota;

  constructor(view: WildfireView) {
    this.#view = view;
    this.#forecaster = new Forecaster(view);
    const { conditions } = this.#forecaster;
    this.#dispatcher = new Dispatcher(conditions, (from, to) => routesOn(view, from, to));
    this.#rota = this.#dispatcher.units.map(() => []);
    this.#litAt = spread(conditions, view.field.cuts, view.forecastSeed, view.site.minutes).litAt;
    const { nearCommunity } = dangerOf(conditions.land, this.#litAt, [], view.site.minutes);
    this.#communities = [...nearCommunity].sort(([, a], [, b]) => a - b).map(([id]) => id);
  }

  get plan(): Plan {
    return this.#dispatcher.planOf(this.#rota);
  }

  /** Lives come first, so no vehicle leaves the evacuation to carry a crew. */
  sendEngines(): void {
    const dispatcher = this.#dispatcher;
    const { land, crews } = dispatcher.conditions;
    const unfinished = [...land.lineCells]
      .filter(([id, cells]) => cells.length > this.#view.field.cuts.filter(({ line }) => line === id).length)
      .map(([id, cells]) => ({ id, reached: Math.min(...cells.map((cell) => this.#litAt[cell] ?? UNLIT)) }))
      .sort((a, b) => a.reached - b.reached);
    for (const unit of dispatcher.units.filter(({ id }) => crews.has(id))) {
      const from = startOf(unit);
      const freeAt = Math.max(this.#view.minute, unit.readyAt) + dispatcher.minutesBetween(unit.at, from);
      const ahead = unfinished.filter(({ id, reached }) => freeAt + dispatcher.minutesBetween(from, id) < reached);
      ahead.some(({ id }) => this.#order(unit, [stopAt(id)]));
    }
  }

  evacuate(): void {
    const finished = new Set<string>();
    for (;;) {
      const field = this.#fieldAtEnd();
      const vehicle = this.#vehicles(field).find(({ id }) => !finished.has(id));
      if (!vehicle) return;
      const waiting = this.#communities.filter((id) => waitingAt(this.#dispatcher.conditions, field, id) > 0);
      const starts = vehicle.aboard > 0 ? [[]] : waiting.map((id) => [id]);
      const runs = starts.flatMap((stops) => this.#runsVia(vehicle, stops, field));
      const before = this.#forecaster.forecast(this.plan).metrics.unsheltered ?? 0;
      if (!runs.some((run) => this.#order(vehicle, run, before - 1))) finished.add(vehicle.id);
    }
  }

  /** Lists of people are never complete, so each vehicle that has finished calls once more at a community. */
  sweep(): void {
    let unswept = this.#communities;
    const field = this.#fieldAtEnd();
    for (const vehicle of this.#vehicles(field)) {
      const swept = this.#nearestFirst(vehicle.at, unswept).find((id) =>
        this.#runsVia(vehicle, [id], field).some((run) => this.#order(vehicle, run)),
      );
      unswept = unswept.filter((id) => id !== swept);
    }
  }

  /** Adds the job by the first routes on which it works and leaves no more than this many unsheltered, if any do. */
  #order({ id }: Unit, job: Job, mostUnsheltered = Infinity): boolean {
    const index = this.#dispatcher.units.findIndex((unit) => unit.id === id);
    const rota = ROUTES.map((routes) => job.map((stop, leg) => ({ ...stop, route: routes[leg] ?? 0 })))
      .map((routed) => this.#rota.with(index, [...(this.#rota[index] ?? []), routed]))
      .find((tried) => {
        const { violations, metrics } = this.#forecaster.forecast(this.#dispatcher.planOf(tried));
        return violations.length === 0 && (metrics.unsheltered ?? 0) <= mostUnsheltered;
      });
    this.#rota = rota ?? this.#rota;
    return rota !== undefined;
  }

  #runsVia(vehicle: Unit, stops: string[], { arrivals }: Field): Job[] {
    const open = [...this.#dispatcher.conditions.places].filter(([id, places]) => peopleMoved(arrivals, id) < places);
    const shelters = open.map(([id]) => id);
    return this.#nearestFirst(stops[0] ?? vehicle.at, shelters).map((shelter) => [...stops, shelter].map(stopAt));
  }

  #nearestFirst(from: string, places: string[]): string[] {
    const minutesTo = (place: string): number => this.#dispatcher.minutesBetween(from, place);
    return places.filter((place) => minutesTo(place) < Infinity).sort((a, b) => minutesTo(a) - minutesTo(b));
  }

  /** In the order in which they come free. */
  #vehicles({ units }: Field): Unit[] {
    const { vehicles } = this.#dispatcher.conditions;
    return units.filter(({ id, inService }) => inService && vehicles.has(id)).sort((a, b) => a.readyAt - b.readyAt);
  }

  #fieldAtEnd(): Field {
    return new Traffic(this.#dispatcher.conditions, this.plan, this.#view.site.minutes).field;
  }
}
