import type { Domain } from '../../protocol/domain.ts';
import { defineJob } from '../../protocol/job.ts';
import { latestWorld, type Situation } from '../../protocol/record/situation.ts';
import type { ScriptItem } from '../../protocol/scenario.ts';
import { runPlanner } from './planner.ts';

/** An incident as far as it has got, for a baseline to live through. */
export interface Rerun {
  /** The evidence that the incident applied, at the times at which it did. */
  script: ScriptItem[];
  /** No news comes and nothing is decided after this time. Null lets the run go to its own end. */
  lastSeconds: number | null;
  /** Whether what is under way then runs its course, as it does when an incident closes. */
  finishes: boolean;
}

export const scoreJob = defineJob(import.meta.url, function scoreIncident(situation: Situation): object | undefined {
  return situation.setting.domain.comparison?.scoreboard?.score(latestWorld(situation));
});

export const rerunJob = defineJob(import.meta.url, scoreRerun);

async function scoreRerun({ setting }: Situation, { script, lastSeconds, finishes }: Rerun): Promise<object> {
  const [scenario, seed] = [{ ...setting.scenario, script }, setting.opening.seed];
  const whole = setting.domain;
  const last = lastSeconds ?? Infinity;
  const domain: Domain = {
    ...whole,
    nextNewsSeconds(world) {
      const next = whole.nextNewsSeconds?.(world) ?? null;
      return next !== null && next <= last ? next : null;
    },
    endSeconds: (world) => (finishes ? whole.endSeconds(world) : last),
  };
  const { baselines = [], scoreboard } = whole.comparison ?? {};
  const baseline = baselines.find(({ id }) => id === scoreboard?.baseline);
  if (!baseline || !scoreboard)
    throw new Error(`The domain "${whole.id}" lacks the baseline that its scoreboard names.`);
  return scoreboard.score(await runPlanner({ domain, scenario, seed, baseline }));
}
