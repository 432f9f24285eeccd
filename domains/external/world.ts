import type { Observation } from '../../protocol/domain.ts';
import type { ExternalScenario, Plan, Update } from './schema.ts';

type Party = ExternalScenario['parties'][number];

export interface ExternalView extends Pick<ExternalScenario, 'simulator' | 'rule' | 'world' | 'choices'> {
  searchBudget: number | null;
  parties: Pick<Party, 'id' | 'targets'>[];
  updates: Pick<Update, 'text' | 'data'>[];
  facts: unknown[];
  /** The latest plan that was committed. */
  plan: Plan | null;
}

export interface ExternalWorld {
  open: ExternalView;
  observations: Observation[];
}

export function openWorld(scenario: ExternalScenario): ExternalWorld {
  const { simulator, rule, world, choices, parties, searchBudget = null } = scenario;
  return {
    open: {
      simulator,
      rule,
      world,
      choices,
      searchBudget,
      updates: [],
      facts: [],
      plan: null,
      parties: parties.map(({ id, targets }) => ({ id, targets })),
    },
    observations: parties.flatMap(({ id: owner, observations }) =>
      observations.map(({ private: isPrivate, ...seen }) => ({
        ...seen,
        owner,
        ...(isPrivate && { private: isPrivate }),
      })),
    ),
  };
}

export function withObservations(view: ExternalView, observations: Observation[]): ExternalView {
  return { ...view, facts: observations.map(({ fact }) => fact) };
}
