import type { Route, SearchRequest } from '../../protocol/domain.ts';
import { type Forecast, shortfall, type Target } from '../../protocol/forecast.ts';
import { conditionsOf } from './conditions.ts';
import { dieFrom } from './draws.ts';
import { sum } from './figures.ts';
import { Forecaster } from './forecast.ts';
import { placesOf } from './land.ts';
import { HOLD, normalisePlan } from './orders.ts';
import { routesBetween } from './roads.ts';
import { Dispatcher, type Rota } from './rota.ts';
import { AGENTS, type Plan } from './schema.ts';
import type { WildfireView } from './state.ts';
import { vary } from './variations.ts';

const SHORTLIST = 6;
/** The work of one search is counted, never timed, so that every machine finds the same plans. */
const TRIES = { compromise: 900, own: 300 } as const;
/** After this many runs of the fire, a search varies only the vehicles' orders. */
const FIRES = 160;

interface Tried {
  rota: Rota;
  plan: Plan;
  forecast: Forecast;
}

/** Lower is better. */
type Cost = (forecast: Forecast) => number;

/** Where a figure lies from its aspiration (0) to its floor (1). */
function position({ value, aspiration, floor }: Target): number {
  return (value - aspiration) / Math.max(1, floor - aspiration);
}

/** Rises ever faster towards the floor. Doing better than the aspiration still counts for a little. */
function discontent(target: Target): number {
  const at = position(target);
  return at > 0 ? at + at * at : at / 10;
}

function beyond(target: Target, concession: number): number {
  const gap = shortfall(target, concession);
  return gap > 0 ? 1 + gap / Math.max(1, target.floor - target.aspiration) : 0;
}

const compromise: Cost = ({ violations, targets }) =>
  1e6 * violations.length + sum(targets, (target) => 100 * beyond(target, 1) + discontent(target));

/** One agent's own targets, within every floor and, where it can, within what the others demand at this concession. */
function costFor(agent: string, concession: number): Cost {
  const ofOther = (target: Target): number => 3 * beyond(target, concession) + discontent(target) / 100;
  return ({ violations, targets }) =>
    1e6 * violations.length +
    sum(targets, (target) => 100 * beyond(target, 1) + (target.agent === agent ? discontent(target) : ofOther(target)));
}

/** A local search over rotas. It remembers all that it tries, so that each objective starts from the best so far. */
class Explorer {
  readonly #view: WildfireView;
  readonly #forecaster: Forecaster;
  readonly #dispatcher: Dispatcher;
  readonly #tried: Tried[] = [];

  constructor(view: WildfireView, findRoutes: SearchRequest['findRoutes']) {
    this.#view = view;
    this.#forecaster = new Forecaster(view);
    this.#dispatcher = new Dispatcher(this.#forecaster.conditions, findRoutes);
    this.#sketch();
    this.climb(compromise, TRIES.compromise);
  }

  climb(cost: Cost, tries: number): void {
    const { units } = this.#dispatcher;
    const die = dieFrom(this.#tried.length);
    const all = [...units.keys()];
    const vehicles = all.filter((index) => this.#forecaster.conditions.vehicles.has(units[index]?.id ?? ''));
    let { rota, forecast } = this.#best(cost);
    let least = cost(forecast);
    for (let count = 0; count < tries; count++) {
      const movable = this.#forecaster.firesRun < FIRES && die(4) === 0 ? all : vehicles;
      let next = vary(this.#dispatcher, rota, movable, die);
      // Two changes at once get out of many a dead end, such as two full shelters.
      if (die(3) === 0) next = vary(this.#dispatcher, next, movable, die);
      const price = cost(this.#try(next).forecast);
      if (price < least) [rota, least] = [next, price];
    }
  }

  /** The best feasible plan for each cost in turn, leaving out any with the figures of one already chosen. */
  choose(costs: Cost[]): Tried[] {
    const feasible = this.#tried.filter(({ forecast }) => forecast.violations.length === 0);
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
    const worth = (lineWork: Rota): number =>
      Math.min(...orders.map((order) => compromise(this.#try(dispatcher.evacuate(lineWork, order)).forecast)));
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
    const hold = this.#forecaster.forecast(HOLD);
    this.#tried.push({ rota: units.map(() => []), plan: HOLD, forecast: hold });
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

  #best(cost: Cost, among: Tried[] = this.#tried): Tried {
    return cheapest(among, ({ forecast }) => cost(forecast));
  }

  #try(rota: Rota): Tried {
    const plan = this.#dispatcher.planOf(rota);
    const tried = { rota, plan, forecast: this.#forecaster.forecast(plan) };
    this.#tried.push(tried);
    return tried;
  }
}

/** The first of the cheapest. There must be an item. */
function cheapest<Item>(items: Item[], priceOf: (item: Item) => number): Item {
  return items.map((item) => ({ item, price: priceOf(item) })).reduce((a, b) => (b.price < a.price ? b : a)).item;
}

export function searchPlans(view: WildfireView, { agent, concession, findRoutes }: SearchRequest): Plan[] {
  const explorer = new Explorer(view, findRoutes);
  const [selfish, yielding] = [costFor(agent, 1), costFor(agent, concession)];
  explorer.climb(selfish, TRIES.own);
  explorer.climb(yielding, TRIES.own);
  const others = AGENTS.filter((id) => id !== agent).map((id) => costFor(id, 1));
  const plans = explorer
    .choose([compromise, selfish, yielding, ...others, compromise])
    .sort((a, b) => selfish(a.forecast) - selfish(b.forecast))
    .map(({ plan }) => plan);
  return [...new Map(plans.map((plan) => [JSON.stringify(plan), plan])).values()].slice(0, SHORTLIST);
}

export function routesOn(view: WildfireView, from: string, to: string): Route[] {
  if (!placesOf(view.site).some(({ id }) => id === from)) return [];
  return routesBetween([...conditionsOf(view).openRoads], from, to);
}

/** The best compromise, and what each agent would do for its own targets if it could ignore the others' floors. */
export function nearestPlans(view: WildfireView): Plan[] {
  const explorer = new Explorer(view, (from, to) => routesOn(view, from, to));
  const alone = AGENTS.map(
    (agent): Cost =>
      (forecast) => {
        const own = forecast.targets.filter((target) => target.agent === agent);
        return compromise({ ...forecast, targets: own }) + compromise(forecast) / 1_000;
      },
  );
  for (const cost of alone) explorer.climb(cost, TRIES.own);
  return explorer.choose([compromise, ...alone]).map(({ plan }) => plan);
}
