import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { canonical, hashOf } from '../../../protocol/canonical.ts';
import type { Simulator } from '../../../protocol/domain.ts';
import type { Forecast } from '../../../protocol/forecast.ts';
import { leastBadFirst } from '../../../protocol/least-bad.ts';
import { evolve, type Trial } from './evolve.ts';
import { byMerit, meritFor, type Tried, weigh } from './merit.ts';
import type { Space } from './space.ts';

/** Unless a budget is set, up to this many plans are all tried, and of more than that, `BUDGET`. */
const LISTED = 10_000;
const BUDGET = 2_000;

export const budgetSchema = z.int().min(10).max(100_000).optional();

const FAIREST_KEPT = 6;
const VIEWS_REMEMBERED = 100;

export interface Searchable<View> extends Pick<Simulator, 'planSchema' | 'normalise' | 'agenda'> {
  spaceOf(view: View): Space;
  forecastAll(view: View, plans: unknown[]): Forecast[];
  /** The most forecasts that a search of this view may ask for. */
  budgetOf(view: View): number | undefined;
  /** What forecasts depend on beside the view. */
  edition?(): string;
}

interface Findings {
  tried: number;
  /** No plan was left out. */
  exhaustive: boolean;
  /** The fairest of those that pass, and each voter's favourite among them. */
  passing: Tried[];
  /** The feasible plans that miss the floors by least, and each voter's favourite of all feasible ones. */
  nearest: Tried[];
}

type SearchMethods = Required<Pick<Simulator, 'search' | 'proveNoPlan' | 'nearestMisses' | 'searchIsGeneral'>>;

/** A search for any domain. It looks for what is fair to all, so agents with the same view share its forecasts. */
export function generalSearch<View>(domain: Searchable<View>): SearchMethods {
  const known = new LRUCache<string, Findings>({ max: VIEWS_REMEMBERED });
  const findingsOn = (view: unknown): Findings => {
    const key = hashOf([domain.edition?.() ?? null, view]);
    const findings = known.get(key) ?? explore(domain, view as View);
    known.set(key, findings);
    return findings;
  };
  const plansOf = (found: Tried[]): unknown[] => structuredClone(found.map(({ plan }) => plan));
  return {
    searchIsGeneral: true,
    search(view, { agent }) {
      const { passing, nearest } = findingsOn(view);
      return plansOf(bestFor(agent, passing.length > 0 ? passing : nearest));
    },
    nearestMisses(view) {
      const { passing, nearest } = findingsOn(view);
      return plansOf([...passing, ...nearest]);
    },
    proveNoPlan(view) {
      const { tried, exhaustive, passing } = findingsOn(view);
      if (!exhaustive || passing.length > 0) return null;
      const statement = `all ${tried.toLocaleString('en')} plans were tried, and none passes.`;
      return { method: 'enumeration', statement, figures: { plans: tried, passing: 0 }, onThisView: true };
    },
  };
}

function explore<View>(domain: Searchable<View>, view: View): Findings {
  const electorate = domain.agenda(view);
  const trial: Trial = {
    normalise(plan) {
      const parsed = domain.planSchema.safeParse(plan);
      return parsed.success ? domain.normalise(view, parsed.data) : undefined;
    },
    weighAll: (plans) => domain.forecastAll(view, plans).map((forecast, at) => weigh(plans[at], forecast, electorate)),
  };
  const [space, budget] = [domain.spaceOf(view), domain.budgetOf(view)];
  const isListed = space.count <= (budget ?? LISTED);
  const tried = isListed ? tryAll(space, trial) : evolve(space, budget ?? BUDGET, trial);

  const feasible = tried.filter(({ forecast }) => forecast.violations.length === 0).sort(byMerit);
  const withFavourites = (ranked: Tried[]): Tried[] => [
    ...new Set([
      ...ranked.slice(0, FAIREST_KEPT),
      ...(electorate?.voters.flatMap(({ id }) => bestFor(id, ranked).slice(0, 1)) ?? []),
    ]),
  ];
  return {
    tried: tried.length,
    exhaustive: isListed && space.whole,
    passing: withFavourites(feasible.filter(({ passes }) => passes)),
    nearest: withFavourites(leastBadFirst(feasible)),
  };
}

function tryAll(space: Space, { normalise, weighAll }: Trial): Tried[] {
  const plans = space.all().map(normalise);
  return weighAll([
    ...new Map(plans.flatMap((plan) => (plan === undefined ? [] : [[canonical(plan), plan]]))).values(),
  ]);
}

function bestFor(agent: string, found: Tried[]): Tried[] {
  return found
    .map((tried) => ({ tried, merit: meritFor(agent, tried) }))
    .sort(byMerit)
    .map(({ tried }) => tried);
}
