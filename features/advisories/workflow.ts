import { patient } from '../../workflows/activities.ts';
import type { WorkflowHooks } from '../../workflows/follow-ups.ts';
import type { AdvisoryActivities } from './draft.ts';
import { ADVISORY_LIMITS } from './limits.ts';

const { draftAdvisory } = patient<AdvisoryActivities>();

export const advisoryHooks: WorkflowHooks<{ audiences: string[] }> = {
  afterCommit({ spend, ...commit }, { audiences }) {
    const draftFor = async (audience: string): Promise<void> => {
      for (let step = 1; step <= ADVISORY_LIMITS.drafts; step += 1) {
        const { tokens, again } = await draftAdvisory({ ...commit, audience, step });
        spend(tokens);
        if (!again) return;
      }
    };
    return Promise.allSettled(audiences.map(draftFor));
  },
};
