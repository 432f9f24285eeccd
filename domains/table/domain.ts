import type { Domain } from '../../protocol/domain.ts';
import { comparison } from './comparison.ts';
import { electorateOf } from './deals.ts';
import { describeView } from './description.ts';
import { fairestDeals, nashShare } from './fairness.ts';
import { forecastDeal, NO_DEAL, normaliseDeal, weighDeal } from './forecast.ts';
import { measuresOf } from './measures.ts';
import { pictureOf } from './picture.ts';
import {
  type Deal,
  evidenceSchema,
  planSchema,
  scenarioSchema,
  type TableEvidence,
  type TableScenario,
} from './schema.ts';
import { nearestDeals, proveNoDeal, searchDeals } from './search.ts';
import { Stakes } from './stakes.ts';
import { speak } from './strategy/speak.ts';
import { applyEvidence, observationsOf, openTable, type Position, type TableView, type TableWorld } from './world.ts';

/** Without disclosure, the parties need time to learn what suits each other. */
const PRIVATE_EXCHANGES = 12;

export const table: Domain<{
  scenario: TableScenario;
  world: TableWorld;
  view: TableView;
  plan: Deal;
  evidence: TableEvidence;
  fact: Position;
}> = {
  id: 'table',
  version: '2',
  scenarioSchema,
  evidenceSchema,
  planSchema,

  roster: ({ parties }) =>
    parties.map(({ id, name = id }) => ({
      id,
      name,
      objective: 'The highest score for itself, and no less than its threshold.',
    })),
  open: openTable,
  applyEvidence,
  commit: (world, deal) => ({ ...world, deal }),
  advance: (world) => world,
  endSeconds: () => 0,
  // The total score would give away a sum of the parties' secrets.
  recallable: { evidence: ['option-withdrawn'], outcome: false },
  outcome(world) {
    const { picks, totals, supporters, passes } = weighDeal(world, world.deal ?? NO_DEAL);
    const stakes = new Stakes(world);
    const [fairest] = fairestDeals(stakes);
    return {
      passes,
      supporters: supporters.length,
      nashShare: fairest ? (passes ? Math.round(nashShare(stakes, picks, fairest) * 1e6) / 1e6 : 0) : null,
      totalScore: Math.round(totals.reduce((a, b) => a + b, 0) * 1e6) / 1e6,
      scores: Object.fromEntries(world.parties.map((party, index) => [party, totals[index]])),
    };
  },

  publicView: ({ deal: _deal, ...open }) => ({ ...open, positions: [] }),
  observations: observationsOf,
  withObservations: (view, observations) => ({ ...view, positions: observations.map(({ fact }) => fact) }),
  agenda: (view) => ({
    ...electorateOf(view),
    maxExchanges: view.private.length > 0 ? PRIVATE_EXCHANGES : 2 * view.parties.length + 2,
  }),

  normalise: normaliseDeal,
  forecast: forecastDeal,
  hold: () => NO_DEAL,
  search: (view, { agent }) => searchDeals(view, agent),
  speak,
  comparison,
  proveNoPlan: proveNoDeal,
  nearestMisses: nearestDeals,

  describeView,
  describePlan: (_view, { choices }) =>
    choices.map(({ issue, option }) => `${issue}: ${option}`).join(', ') || 'no deal',
  describeEvidence: (evidence) =>
    evidence.kind === 'threshold-changed'
      ? `The threshold of ${evidence.party} is now ${evidence.threshold}.`
      : `Option ${evidence.option} of ${evidence.issue} is withdrawn.`,
  picture: pictureOf,
  measures: measuresOf,
};
