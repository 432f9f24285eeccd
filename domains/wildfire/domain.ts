import type { Domain, Role } from '../../protocol/domain.ts';
import { advisories } from './advisory.ts';
import { proveShortfall } from './bound.ts';
import { comparison } from './comparison.ts';
import { concerns } from './concerns.ts';
import { describeView } from './description.ts';
import { applyEvidence } from './evidence.ts';
import { forecastPlan } from './forecast.ts';
import { MEASURES } from './measures.ts';
import { type AgentId, agentsOf } from './medical.ts';
import { newsOf, nextNewsSeconds } from './news.ts';
import { describePlan, HOLD, normalisePlan } from './orders.ts';
import { pictureOf } from './picture.ts';
import { scenarioSchema } from './references.ts';
import type { WildfireScenario } from './scenario.ts';
import { evidenceSchema, type Fact, type Plan, planSchema, type WildfireEvidence } from './schema.ts';
import { nearestPlans, routesOn, searchPlans } from './search.ts';
import { sketchOf } from './sketch.ts';
import type { WildfireView, WildfireWorld } from './state.ts';
import { describeEvidence } from './wording.ts';
import { advanceWorld, commitPlan, openWorld, outcomeOf } from './world.ts';

const MAX_EXCHANGES = 8;

const ROLES: Record<AgentId, Omit<Role, 'id'>> = {
  evacuation: {
    name: 'Evacuation',
    objective: 'Get everyone to a shelter soon, with the least time near the fire.',
  },
  'fire-operations': {
    name: 'Fire operations',
    objective: 'Keep the burned area small without putting crews near the fire.',
  },
  logistics: {
    name: 'Logistics',
    objective: 'Keep to routes that work, save fuel, leave room in the shelters and finish early.',
  },
  medical: {
    name: 'Medical',
    objective: 'Have patients picked up before their wait harms them.',
  },
};

export const wildfire: Domain<{
  scenario: WildfireScenario;
  world: WildfireWorld;
  view: WildfireView;
  plan: Plan;
  evidence: WildfireEvidence;
  fact: Fact;
}> = {
  id: 'wildfire',
  version: '1',
  scenarioSchema,
  evidenceSchema,
  planSchema,

  roster: (scenario) => agentsOf(scenario).map((id) => ({ id, ...ROLES[id] })),
  open: openWorld,
  applyEvidence,
  commit: commitPlan,
  advance: advanceWorld,
  endSeconds: ({ known }) => known.site.minutes * 60,
  outcome: outcomeOf,

  publicView: ({ known }) => known,
  observations: ({ observations }) => observations,
  withObservations: (view, observations) => ({ ...view, facts: observations.map(({ fact }) => fact) }),
  agenda: ({ minute, site }) =>
    minute < site.minutes
      ? { voters: agentsOf(site).map((id) => ({ id, weight: 1 })), rule: 'unanimous', maxExchanges: MAX_EXCHANGES }
      : null,

  normalise: normalisePlan,
  forecast: forecastPlan,
  hold: () => HOLD,
  search: searchPlans,
  findRoutes: routesOn,
  proveNoPlan: proveShortfall,
  nearestMisses: nearestPlans,
  news: newsOf,
  nextNewsSeconds,
  comparison,
  advisories,
  recallable: {
    evidence: [
      'wind-shift',
      'road-closed',
      'road-reopened',
      'ignition',
      'out-of-service',
      'back-in-service',
      'shelter-capacity',
      'official-alert',
    ],
    outcome: true,
  },

  describeView,
  describePlan: (_view, plan) => describePlan(plan),
  describeEvidence,
  picture: pictureOf,
  measures: () => MEASURES,
  concerns,
  sketch: sketchOf,
};
