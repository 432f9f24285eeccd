import { canonical } from '../../protocol/canonical.ts';
import type { Route } from '../../protocol/domain.ts';
import { gateFaults } from '../../protocol/forecast.ts';
import { forecastPlan, SERVICE_TARGETS } from './forecast.ts';
import { assign, etaOf, METRES_PER_SECOND_AWAY } from './planning.ts';
import type { Plan } from './schema.ts';
import type { DispatchView } from './view.ts';

const SHORTLIST = 5;

/** The plan that suits every service, and the plans that spare one of its units, by this unit's own objective. */
export function searchPlans(view: DispatchView, agent: string): Plan[] {
  const common = assign(view);
  const plans = [common, ...common.orders.map(({ unit }) => assign(view, { without: unit }))];
  const kind = view.units.find(({ id }) => id === agent)?.kind;
  return [...new Map(plans.map((plan) => [canonical(plan), plan])).values()]
    .map((plan) => {
      const forecast = forecastPlan(view, plan);
      const wait = forecast.targets.find(({ id }) => kind && id === SERVICE_TARGETS[kind].id)?.value ?? 0;
      const district = forecast.targets.find((target) => target.agent === agent);
      const away = district ? Math.max(0, district.value - district.aspiration) : 0;
      return { plan, faults: gateFaults(forecast).length, cost: wait + away / METRES_PER_SECOND_AWAY };
    })
    .filter(({ faults }) => faults === 0)
    .sort((a, b) => a.cost - b.cost)
    .slice(0, SHORTLIST)
    .map(({ plan }) => plan);
}

/** From a unit to a call. */
export function routesOn(view: DispatchView, from: string, to: string): Route[] {
  const routes = view.openings
    .filter(({ call }) => call === to)
    .flatMap((opening) =>
      opening.candidates
        .filter(({ unit }) => unit === from)
        .map(({ via }) => ({ via, seconds: etaOf(view, opening, from) })),
    );
  return routes.slice(0, 1);
}
