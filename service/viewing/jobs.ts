import { gateFaults } from '../../protocol/forecast.ts';
import { defineJob } from '../../protocol/job.ts';
import { latestWorld, type Situation } from '../../protocol/record/situation.ts';
import { proposedPlan, sharedView } from '../../protocol/view.ts';
import { feedOf } from '../reports/feed.ts';
import type { Proposal } from '../shapes/board.ts';
import type { AgentCard, StateAtEntry } from '../shapes/state.ts';

// What the pages need of the simulator.

export type Weighed = Pick<Proposal, 'planHash' | 'plan' | 'summary' | 'forecast' | 'missed'>;

/** The plans of the latest round, on the shared view. */
export const proposalsJob = defineJob(import.meta.url, function weighProposals(situation: Situation): Weighed[] {
  const { domain } = situation.setting;
  const shared = sharedView(situation);
  return situation.discussion.tally.map(({ planHash }) => {
    const plan = domain.normalise(shared, proposedPlan(situation.discussion.messages, planHash));
    const forecast = domain.forecast(shared, plan);
    return { planHash, plan, summary: domain.describePlan(shared, plan), forecast, missed: gateFaults(forecast) };
  });
});

export interface WorldShown extends Pick<StateAtEntry, 'reports' | 'tasks' | 'picture' | 'endSeconds' | 'measures'> {
  observations: (AgentCard['observations'][number] & { owner: string })[];
}

export const worldJob = defineJob(import.meta.url, function showWorld(situation: Situation, plan: unknown): WorldShown {
  const { setting } = situation;
  const world = latestWorld(situation);
  const shared = sharedView(situation, world);
  const disclosed = new Set(situation.disclosed);
  return {
    reports: feedOf(setting, world, shared),
    tasks: setting.domain.tasks?.(world) ?? null,
    endSeconds: setting.domain.endSeconds(world),
    measures: setting.domain.measures?.(setting.scenario) ?? [],
    picture: setting.domain.picture?.(world, shared, plan) ?? { world, sharedView: shared },
    observations: setting.domain
      .observations(world)
      .map(({ id, owner, text }) => ({ id, owner, text, disclosed: disclosed.has(id) })),
  };
});
