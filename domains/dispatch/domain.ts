import type { Domain, Observation } from '../../protocol/domain.ts';
import { tamper } from './attacks.ts';
import { callerDesk } from './callers.ts';
import { advanceWorld, endSeconds, nextNewsSeconds } from './clock.ts';
import { comparison } from './comparison.ts';
import { concerns } from './concerns.ts';
import { describeView } from './description.ts';
import { applyEvidence, newsOf } from './evidence.ts';
import { forecastPlan } from './forecast.ts';
import { commitPlan, publicView } from './hearing.ts';
import type { UnitKind } from './kinds.ts';
import { RULES } from './limits.ts';
import { measuresOf } from './measures.ts';
import { openWorld } from './open.ts';
import { outcomeOf } from './outcome.ts';
import { pictureOf } from './picture.ts';
import { HOLD, normalisePlan } from './planning.ts';
import { whoWaits } from './questions.ts';
import { type DispatchScenario, scenarioSchema } from './scenario.ts';
import { type DispatchEvidence, evidenceSchema, type Plan, planSchema } from './schema.ts';
import { routesOn, searchPlans } from './search.ts';
import { sketchOf } from './sketch.ts';
import type { DispatchWorld, Fact, Reading } from './state.ts';
import { speak } from './strategy.ts';
import type { DispatchView } from './view.ts';
import { describeEvidence, describeFact, describePlan } from './wording.ts';

const ROLES: Record<UnitKind, { title: string; aim: string }> = {
  ambulance: { title: 'Ambulance', aim: 'Get every patient care as soon as possible' },
  engine: { title: 'Engine', aim: 'Contain every fire as soon as possible' },
  police: { title: 'Police car', aim: 'Make every scene safe as soon as possible' },
};

const DUTY = 'and stay near your district. Cite your readings at once: they are your bid and your testimony.';

const observed = new WeakMap<Reading[], Observation<Fact>[]>();

function observationsOf({ hearing }: DispatchWorld): Observation<Fact>[] {
  if (!hearing) return [];
  const { readings } = hearing;
  const observations =
    observed.get(readings) ??
    readings.map(({ id, fact }) => ({ id, owner: fact.unit, text: describeFact(fact), fact }));
  observed.set(readings, observations);
  return observations;
}

export const dispatch: Domain<{
  scenario: DispatchScenario;
  world: DispatchWorld;
  view: DispatchView;
  plan: Plan;
  evidence: DispatchEvidence;
  fact: Fact;
}> = {
  id: 'dispatch',
  version: '1',
  scenarioSchema,
  evidenceSchema,
  planSchema,
  attachments: ['streets'],

  roster: ({ units }) =>
    units.map(({ id, kind }) => ({ id, name: `${ROLES[kind].title} ${id}`, objective: `${ROLES[kind].aim}, ${DUTY}` })),
  open: openWorld,
  applyEvidence,
  commit: commitPlan,
  advance: advanceWorld,
  endSeconds,
  outcome: outcomeOf,

  publicView,
  observations: observationsOf,
  withObservations: (view, observations) => ({ ...view, claims: observations.map(({ fact }) => fact) }),
  agenda: ({ units }) =>
    units.length === 0
      ? null
      : {
          voters: units.filter(({ votes }) => votes).map(({ id, trust }) => ({ id, weight: trust })),
          advisers: units.filter(({ votes }) => !votes).map(({ id }) => id),
          rule: 'supermajority',
          maxExchanges: RULES.maxExchanges,
        },

  normalise: (_view, plan) => normalisePlan(plan),
  forecast: forecastPlan,
  hold: () => HOLD,
  search: (view, { agent }) => searchPlans(view, agent),
  speak,
  findRoutes: routesOn,
  nearestMisses: (view) => searchPlans(view, ''),

  news: newsOf,
  nextNewsSeconds,
  questions: whoWaits,
  tamper,
  reports: callerDesk,
  // A call is left out, since a hoax would be known by its absence.
  recallable: {
    evidence: ['caller-report', 'claim-disputed', 'trust-lost', 'credibility-lost', 'who-waits'],
    outcome: true,
  },

  describeView,
  describePlan,
  describeEvidence,
  picture: pictureOf,
  measures: measuresOf,
  concerns,
  sketch: sketchOf,
  openEvidence: ['call', 'update', 'claims-heard'],
  disguises: { hoax: 'call' },
  comparison,
};
