import { sameJson } from '../../protocol/canonical.ts';
import { acceptanceFaults, canBeAgreed, type Forecast, gateFaults, missesFloor } from '../../protocol/forecast.ts';
import { byLot } from '../../protocol/lot.ts';
import { proposedPlan } from '../../protocol/view.ts';
import { canHoldOut, canOutbid, concessionAt, sacrificeOf } from '../concession.ts';
import type { Toolbox } from '../toolbox.ts';
import { figuresDiffer } from './disclose.ts';

/** A plan is as fair as another if it asks for no more than this much more sacrifice. */
export const TOLERANCE = 0.05;

/** A plan with its forecast on the agent's own view. */
export interface Candidate {
  plan: unknown;
  forecast: Forecast;
}

export interface Tabled extends Candidate {
  planHash: string;
  /** The others cannot yet see its figures as this agent does. */
  misread: boolean;
}

/** Where an agent stands as its turn begins. */
export interface Stocktaking {
  concession: number;
  /** Fairest first, which is the order in which it accepts them. Every agent with the same view has the same order. */
  tabled: Tabled[];
  /** The viable plans of its own search that nobody has proposed, best first by its own objective. */
  untried: Candidate[];
  /** It knows of no plan that could be agreed. */
  stuck: boolean;
  /** The least sacrifice that a viable plan on the table asks for. */
  fairestTabled: number;
  /** It waits for a fairer plan rather than accept one that asks for more sacrifice than this. */
  mostSacrifice: number;
}

export function takeStock(tools: Toolbox): Stocktaking {
  const { view, domain } = tools;
  const concession = concessionAt(view);
  const proposed = view.tally.map(({ planHash }): Tabled => {
    const plan = proposedPlan(view.messages, planHash);
    const forecast = tools.evaluatePlan(plan);
    return { planHash, plan, forecast, misread: figuresDiffer(forecast, tools.evaluatePlan(plan, [])) };
  });
  const tabled = byLot(proposed).sort((a, b) => sacrificeOf(a.forecast) - sacrificeOf(b.forecast));
  const isViable = ({ forecast }: Candidate): boolean =>
    // The general search offers near misses when it finds nothing that enough voters could accept.
    (domain.searchIsGeneral ? canBeAgreed(forecast, view) : gateFaults(forecast).length === 0) &&
    acceptanceFaults(forecast, view.self.id).length === 0;
  const found = tools
    .shortlist(concession)
    .map((plan) => domain.normalise(view.world, plan))
    .map((plan) => ({ plan, forecast: tools.evaluatePlan(plan) }))
    .filter(isViable);

  const fairest = (plans: Candidate[]): number => Math.min(...plans.map(({ forecast }) => sacrificeOf(forecast)));
  const fairestTabled = fairest(tabled.filter(isViable));
  // In the end only the table counts. All see the same table, so they then hold out for the same plan.
  const fairestKnown = canOutbid(view) ? Math.min(fairestTabled, fairest(found)) : fairestTabled;
  return {
    concession,
    tabled,
    untried: found.filter(({ plan }) => !tabled.some((other) => sameJson(other.plan, plan))),
    stuck: found.length === 0 && !tabled.some((one) => isViable(one) && !one.forecast.targets.some(missesFloor)),
    fairestTabled,
    mostSacrifice: canHoldOut(view) ? fairestKnown + TOLERANCE : Infinity,
  };
}
