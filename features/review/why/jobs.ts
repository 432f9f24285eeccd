import { describeMiss, missesFloor } from '../../../protocol/forecast.ts';
import { defineJob } from '../../../protocol/job.ts';
import { disclosedIn, type Situation } from '../../../protocol/record/situation.ts';
import { proposedPlan } from '../../../protocol/view.ts';

export interface Doubted {
  observation: string;
  planHash: string;
}

/** For each pair, the faults that the plan has with all that was disclosed, and would not have but for that one observation. */
export const faultsDueJob = defineJob(
  import.meta.url,
  function faultsDue(situation: Situation, pairs: Doubted[]): string[][] {
    const { domain } = situation.setting;
    const disclosed = disclosedIn(situation, situation.world);
    const faultsOf = (planHash: string, without?: string): Map<string, string> => {
      const view = domain.withObservations(
        domain.publicView(situation.world),
        disclosed.filter(({ id }) => id !== without),
      );
      const { violations, targets } = domain.forecast(view, proposedPlan(situation.discussion.messages, planHash));
      return new Map([
        ...violations.map(({ code, message }) => [`${code} ${message}`, message] as const),
        ...targets.filter(missesFloor).map((target) => [target.id, describeMiss(target)] as const),
      ]);
    };
    return pairs.map(({ observation, planHash }) => {
      const anyway = faultsOf(planHash, observation);
      return [...faultsOf(planHash)].flatMap(([fault, text]) => (anyway.has(fault) ? [] : text));
    });
  },
);
