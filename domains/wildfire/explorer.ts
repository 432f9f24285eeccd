import type { SearchRequest } from '../../protocol/domain.ts';
import type { Forecast } from '../../protocol/forecast.ts';
import { type Cost, cheapest, compromise } from '../kit/costs.ts';
import { dieFrom } from '../kit/draws.ts';
import { Forecaster } from './forecast.ts';
import { normalisePlan } from './orders.ts';
import { Dispatcher, type Rota } from './rota.ts';
import type { Plan } from './schema.ts';
import { withEvacuation } from './shuttle.ts';
import type { WildfireView } from './state.ts';
import { vary } from './variations.ts';

interface Effort {
  /** Chooses among the sketches that the search starts from. */
  guide: Cost;
  /** After this many runs of the fire, a search varies only the vehicles' orders. */
  fires: number;
}

const USUAL: Effort = { guide: compromise, fires: 80 };

interface Tried {
  rota: Rota;
  plan: Plan;
  forecast: Forecast;
}

/** A local search over rotas. It keeps its sketches and each improvement, so that a climb starts from the best so far. */
export class Explorer {
  readonly #view: WildfireView;
  readonly #forecaster: Forecaster;
  readonly #dispatcher: Dispatcher;
  readonly #effort: Effort;
  readonly #kept: Tried[] = [];

  constructor(view: WildfireView, findRoutes: SearchRequest['findRoutes'], effort = USUAL) {
    this.#view = view;
    this.#effort = effort;
    this.#forecaster = new Forecaster(view);
    this.#dispatcher = new Dispatcher(this.#forecaster.conditions, findRoutes);
    this.#sketch();
  }

  /** At first it takes a change that costs up to `leeway` more, to get out of a dip. By the end it takes none. */
  climb(cost: Cost, tries: number, leeway = 0): void {
    const { units } = this.#dispatcher;
    const die = dieFrom(this.#kept.length);
    const all = [...units.keys()];
    const vehicles = all.filter((index) => this.#forecaster.conditions.vehicles.has(units[index]?.id ?? ''));
    let { rota, forecast } = this.#best(cost);
    let [current, least] = [cost(forecast), cost(forecast)];
    for (let count = 0; count < tries; count++) {
      const movable = this.#forecaster.firesRun < this.#effort.fires && die(4) === 0 ? all : vehicles;
      let next = vary(this.#dispatcher, rota, movable, die);
      // Two changes at once get out of many a dead end, such as two full shelters.
      if (die(3) === 0) next = vary(this.#dispatcher, next, movable, die);
      const tried = this.#try(next);
      const price = cost(tried.forecast);
      if (price >= current + (leeway && (leeway * die(tries - count)) / tries)) continue;
      [rota, current] = [next, price];
      if (price >= least) continue;
      least = price;
      this.#kept.push(tried);
    }
  }

  /** The best feasible plan for each cost in turn, leaving out any with the figures of one already chosen. */
  choose(costs: Cost[]): Tried[] {
    const feasible = this.#kept.filter(({ forecast }) => forecast.violations.length === 0);
    const chosen: Tried[] = [];
    const isNew = ({ forecast }: Tried): boolean =>
      chosen.every((old) => old.forecast.targets.some(({ id, value }) => forecast.metrics[id] !== value));
    for (const cost of costs) {
      const fresh = feasible.filter(isNew);
      if (fresh.length > 0) chosen.push(this.#trimmed(this.#best(cost, fresh), cost));
    }
    return chosen.map((tried) => ({ ...tried, plan: normalisePlan(this.#view, tried.plan) }));
  }

  /** Whole plans to start from: each unit's choice of line in turn, with each community evacuated first. */
  #sketch(): void {
    const dispatcher = this.#dispatcher;
    const { communities, units } = dispatcher;
    const turns = communities.map((_id, first) => [...communities.slice(first), ...communities.slice(0, first)]);
    const orders = [[], ...turns, ...turns.map((order) => order.toReversed())];
    const worth = (lineWork: Rota): number => {
      const sketches = orders.map((order) => this.#try(withEvacuation(dispatcher, lineWork, order)));
      this.#kept.push(...sketches);
      return Math.min(...sketches.map(({ forecast }) => this.#effort.guide(forecast)));
    };
    const choices = units.map((unit) => [[], ...dispatcher.lineJobs(unit).map((job) => [job])]);

    // A line may hold only with every crew on it, which one change at a time would never find.
    const together = Array.from({ length: this.#view.site.lines.length + 1 }, (_none, line) =>
      choices.map((jobs) => jobs[line] ?? []),
    );
    let best = cheapest(together, worth);
    for (const [index, options] of [...choices.entries()].toReversed()) {
      const variants = options.map((jobs) => best.with(index, jobs));
      if (variants.length > 1) best = cheapest(variants, worth);
    }
    this.#kept.push(this.#try(dispatcher.standingRota()));
  }

  /** Without the jobs that do no good. */
  #trimmed(tried: Tried, cost: Cost): Tried {
    for (const [index, jobs] of tried.rota.entries()) {
      for (const at of jobs.keys()) {
        const shorter = this.#try(tried.rota.with(index, jobs.toSpliced(at, 1)));
        if (cost(shorter.forecast) <= cost(tried.forecast)) return this.#trimmed(shorter, cost);
      }
    }
    return tried;
  }

  #best(cost: Cost, among: Tried[] = this.#kept): Tried {
    return cheapest(among, ({ forecast }) => cost(forecast));
  }

  #try(rota: Rota): Tried {
    const plan = this.#dispatcher.planOf(rota);
    return { rota, plan, forecast: this.#forecaster.forecast(plan) };
  }
}
