import type { Domain } from '../../protocol/domain.ts';
import { defineJob } from '../../protocol/job.ts';
import { disclosedIn, latestWorld, type Situation } from '../../protocol/record/situation.ts';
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
  /** The incident's own time. Whoever is still waiting when the baseline's work ends goes on waiting until then. */
  timeSeconds: number;
}

export interface RerunScore {
  /** The simulated time to which it is measured. */
  seconds: number;
  score: object;
}

export const scoreJob = defineJob(import.meta.url, scoreIncident);

/** The time is later than the incident's own where the baseline's work went on for longer. */
function scoreIncident(situation: Situation, seconds: number): object | undefined {
  const { domain } = situation.setting;
  const world = latestWorld(situation);
  const later = seconds > situation.timeSeconds ? domain.advance(world, seconds, disclosedIn(situation, world)) : world;
  return domain.comparison?.scoreboard?.score(later);
}

export const rerunJob = defineJob(import.meta.url, scoreRerun);

async function scoreRerun({ setting }: Situation, rerun: Rerun): Promise<RerunScore> {
  const { script, lastSeconds, finishes, timeSeconds } = rerun;
  const [scenario, seed] = [{ ...setting.scenario, script }, setting.opening.seed];
  const whole = setting.domain;
  const last = lastSeconds ?? Infinity;
  const domain: Domain = {
    ...whole,
    nextNewsSeconds(world) {
      const next = whole.nextNewsSeconds?.(world) ?? null;
      return next !== null && next <= last ? next : null;
    },
    endSeconds: (world) => (finishes ? Math.max(whole.endSeconds(world), timeSeconds) : timeSeconds),
  };
  const { baselines = [], scoreboard } = whole.comparison ?? {};
  const baseline = baselines.find(({ id }) => id === scoreboard?.baseline);
  if (!baseline || !scoreboard)
    throw new Error(`The domain "${whole.id}" lacks the baseline that its scoreboard names.`);
  const world = await runPlanner({ domain, scenario, seed, baseline });
  return { seconds: domain.endSeconds(world), score: scoreboard.score(world) };
}
