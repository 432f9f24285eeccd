import type { Domain, Role } from '../../protocol/domain.ts';
import { advisories } from './advisory.ts';
import { commitPlan } from './board.ts';
import { comparison } from './comparison.ts';
import { concerns } from './concerns.ts';
import { conditionsOf } from './conditions.ts';
import { describeView } from './description.ts';
import { applyEvidence } from './evidence.ts';
import { forecastPlan } from './forecast.ts';
import { MEASURES } from './measures.ts';
import { newsOf, nextNewsSeconds } from './news.ts';
import { HOLD, normalisePlan } from './orders.ts';
import { pictureOf } from './picture.ts';
import { scenarioSchema } from './references.ts';
import { reportDesk } from './reports.ts';
import { routesOn } from './routes.ts';
import type { ShipScenario } from './scenario.ts';
import {
  ADVISERS,
  AGENTS,
  evidenceSchema,
  type Fact,
  type Plan,
  planSchema,
  type ShipEvidence,
  VOTERS,
} from './schema.ts';
import { nearestPlans, searchPlans } from './search.ts';
import { sketchOf } from './sketch.ts';
import type { ShipView, ShipWorld } from './state.ts';
import { verify } from './verification.ts';
import { observationsOf, publicViewOf } from './views.ts';
import { describeEvidence, describeFinding, describePlan } from './wording.ts';
import { advanceWorld, openWorld, outcomeOf } from './world.ts';

const MAX_EXCHANGES = 8;

const ROLES: Record<(typeof AGENTS)[number], Omit<Role, 'id'>> = {
  'flood-analyst': { name: 'Flood analyst', objective: 'Keep the water aboard low, and in few compartments.' },
  'fire-analyst': { name: 'Fire analyst', objective: 'Put fires out soon, and keep smoke from spreading.' },
  'response-planner': {
    name: 'Response planner',
    objective: 'Give teams work that they can reach, with little time in danger.',
  },
  commander: {
    name: 'Commander',
    objective: 'Muster everyone, keep them out of harm and keep the power on. One vote, like the others.',
  },
  verification: {
    name: 'Verification',
    objective:
      'Share what the cameras show of doubtful reports, ask about the rest, and challenge plans that leave one unchecked.',
  },
  'public-information': {
    name: 'Public information',
    objective: 'Follow what is agreed, so as to draft advisories for crew and passengers.',
  },
};

export const ship: Domain<{
  scenario: ShipScenario;
  world: ShipWorld;
  view: ShipView;
  plan: Plan;
  evidence: ShipEvidence;
  fact: Fact;
}> = {
  id: 'ship',
  version: '2',
  scenarioSchema,
  evidenceSchema,
  planSchema,

  roster: () => AGENTS.map((id) => ({ id, ...ROLES[id] })),
  open: openWorld,
  applyEvidence,
  commit: commitPlan,
  advance: advanceWorld,
  endSeconds: ({ site }) => site.minutes * 60,
  outcome: outcomeOf,

  publicView: publicViewOf,
  observations: observationsOf,
  withObservations: (view, observations) => ({ ...view, facts: observations.map(({ fact }) => fact) }),
  agenda: ({ aboard, site, events }) =>
    aboard.minute < site.minutes && (events.length > 0 || aboard.rooms.some(({ leak, fire }) => leak + fire > 0))
      ? {
          voters: VOTERS.map((id) => ({ id, weight: 1 })),
          rule: 'unanimous',
          advisers: [...ADVISERS],
          maxExchanges: MAX_EXCHANGES,
        }
      : null,

  normalise: normalisePlan,
  forecast: forecastPlan,
  hold: () => HOLD,
  search: searchPlans,
  speak: (own, turn) => {
    if (turn.self.id === 'verification') return verify(own, turn);
    return turn.self.id === 'public-information' ? [] : null;
  },
  findRoutes: routesOn,
  nearestMisses: nearestPlans,
  comparison,

  news: newsOf,
  nextNewsSeconds,
  reports: reportDesk,
  unverified: (view) =>
    conditionsOf(view).doubts.map(({ hazard, compartment }) => describeFinding(hazard, compartment, true)),
  advisories,
  recallable: {
    evidence: [
      'report',
      'sensor',
      'task-status',
      'breach',
      'flare-up',
      'out-of-service',
      'back-in-service',
      'official-alert',
    ],
    outcome: true,
  },
  tasks: ({ tasks }) =>
    tasks.map(({ action: _action, target: _target, team: _team, awaits: _awaits, ...task }) => task),

  describeView,
  describePlan: (_view, plan) => describePlan(plan),
  describeEvidence,
  picture: pictureOf,
  measures: () => MEASURES,
  concerns,
  sketch: sketchOf,
  openEvidence: ['check'],
};
