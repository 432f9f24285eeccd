import type { SearchRequest } from '../../protocol/domain.ts';
import type { Forecast } from '../../protocol/forecast.ts';
import { type Cost, cheapest, compromise, costAlone, costFor } from '../kit/costs.ts';
import { type Die, dieFrom } from '../kit/draws.ts';
import { type Conditions, conditionsOf } from './conditions.ts';
import { forecastOn } from './forecast.ts';
import { HOLD, normalisePlan } from './orders.ts';
import { type Plan, VOTERS } from './schema.ts';
import type { ShipView } from './state.ts';
import { type Sketch, Sketcher } from './variations.ts';

/** The work of a search is counted, never timed, so that every machine finds the same plans. */
const TRIES = { compromise: 220, own: 80 } as const;

/** Of two plans with the same figures, the one with fewer orders is better. */
const COST_PER_ORDER = 1e-4;

interface Trial {
  sketch: Sketch;
  plan: Plan;
  forecast: Forecast;
  orders: number;
}

/** Hill-climbs over plans on one view, and remembers every plan that it has tried. */
export class Explorer {
  readonly #conditions: Conditions;
  readonly #sketcher: Sketcher;
  readonly #trials = new Map<string, Trial>();
  readonly #die: Die;

  constructor(view: ShipView, seed = 1) {
    this.#die = dieFrom(seed);
    this.#conditions = conditionsOf(view);
    this.#sketcher = new Sketcher(this.#conditions);
    const current = this.#sketcher.current();
    this.#try(current, HOLD);
    for (const sketch of [current, ...this.#sketcher.openings()]) this.#try(sketch);
  }

  /** Later climbs can start from these plans. */
  consider(plans: Plan[]): void {
    for (const plan of plans) if (!plan.carryOn) this.#try(this.#sketcher.sketchOf(plan));
  }

  climb(cost: Cost, tries: number): void {
    let here = this.#best(cost);
    let price = priceOf(here, cost);
    for (let tried = 0; tried < tries; tried++) {
      const once = this.#sketcher.vary(here.sketch, this.#die);
      const next = this.#try(tried % 3 === 2 ? this.#sketcher.vary(once, this.#die) : once);
      const nextPrice = priceOf(next, cost);
      if (nextPrice <= price) [here, price] = [next, nextPrice];
    }
  }

  /** The best feasible plan by each cost, without repeats. */
  choose(costs: Cost[]): { plan: Plan; forecast: Forecast }[] {
    const best = costs
      .map((cost) => this.#best(cost))
      .map(({ plan, forecast }) => ({ plan: normalisePlan(this.#conditions.view, plan), forecast }));
    return [...new Map(best.map((one) => [JSON.stringify(one.plan), one])).values()];
  }

  /** To carry on is always feasible, so there always is one. */
  #best(cost: Cost): Trial {
    const feasible = [...this.#trials.values()].filter(({ forecast }) => forecast.violations.length === 0);
    return cheapest(feasible, (trial) => priceOf(trial, cost));
  }

  #try(sketch: Sketch, plan: Plan = this.#sketcher.planOf(sketch)): Trial {
    const key = JSON.stringify(plan);
    const orders = plan.teams.reduce((sum, { jobs }) => sum + jobs.length, plan.controls.length);
    const trial = this.#trials.get(key) ?? { sketch, plan, orders, forecast: forecastOn(this.#conditions, plan) };
    this.#trials.set(key, trial);
    return trial;
  }
}

function priceOf({ forecast, orders }: Trial, cost: Cost): number {
  return cost(forecast) + COST_PER_ORDER * orders;
}

/** A voter's first choice, its offer at this concession, the compromise, and what the others may want. Advisers get none. */
export function searchPlans(
  view: ShipView,
  { agent, concession, exchange = 1, tabled = [] }: SearchRequest<Plan>,
): Plan[] {
  const seat = (VOTERS as readonly string[]).indexOf(agent);
  if (seat < 0) return [];
  // With the same draws, all four voters would get stuck at the same plan. So each tries its own changes to the best so far.
  const explorer = new Explorer(view, 1 + seat + VOTERS.length * (exchange - 1));
  explorer.consider(tabled);
  const selfish = costFor(agent, 1);
  explorer.climb(compromise, TRIES.compromise);
  explorer.climb(selfish, TRIES.own);
  const others = VOTERS.filter((id) => id !== agent).map((id) => costFor(id, 1));
  return explorer
    .choose([selfish, compromise, costFor(agent, concession), ...others])
    .sort((a, b) => selfish(a.forecast) - selfish(b.forecast))
    .map(({ plan }) => plan);
}

/** The best compromise, and what each voter would do alone. */
export function nearestPlans(view: ShipView): Plan[] {
  const explorer = new Explorer(view);
  const alone = VOTERS.map(costAlone);
  explorer.climb(compromise, TRIES.compromise);
  for (const cost of alone) explorer.climb(cost, TRIES.own);
  return explorer.choose([compromise, ...alone]).map(({ plan }) => plan);
}
