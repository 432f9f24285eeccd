import { dispatch } from '../../domains/dispatch/domain.ts';
import { outcomeOf } from '../../domains/dispatch/outcome.ts';
import { fatesOf } from '../../domains/dispatch/picture.ts';
import type { DispatchWorld } from '../../domains/dispatch/state.ts';
import type { Domain } from '../../protocol/domain.ts';
import { defineJob } from '../../protocol/job.ts';
import { latestWorld, type Situation } from '../../protocol/record/situation.ts';
import type { ScriptItem } from '../../protocol/scenario.ts';
import { runSolo } from '../compare/solo.ts';
import type { FleetScore } from '../shapes/scoreboard.ts';

/** An incident as far as it has got, for the single dispatcher to live through. */
export interface Rerun {
  /** The evidence that the incident applied, at the times at which it did. */
  script: ScriptItem[];
  /** No call comes in and no unit is sent after this time. Null lets the run go to its own end. */
  lastSeconds: number | null;
  /** Whether what is under way then runs its course, as it does when an incident closes. */
  finishes: boolean;
}

function scoreOf(world: DispatchWorld): FleetScore {
  return { outcome: outcomeOf(world), calls: fatesOf(world) };
}

export const fleetScoreJob = defineJob(import.meta.url, function scoreFleet(situation: Situation): FleetScore {
  return scoreOf(latestWorld(situation) as DispatchWorld);
});

export const rerunJob = defineJob(import.meta.url, scoreRerun);

function scoreRerun({ setting }: Situation, { script, lastSeconds, finishes }: Rerun): FleetScore {
  const [scenario, seed] = [{ ...setting.scenario, script }, setting.opening.seed];
  const whole: Domain = dispatch;
  const last = lastSeconds ?? Infinity;
  const domain: Domain = {
    ...whole,
    nextNewsSeconds(world) {
      const next = whole.nextNewsSeconds?.(world) ?? null;
      return next !== null && next <= last ? next : null;
    },
    endSeconds: (world) => (finishes ? whole.endSeconds(world) : last),
  };
  const baseline = whole.comparison?.baselines.find(({ id }) => id === 'single-dispatcher');
  if (!baseline) throw new Error('The dispatch domain has no single dispatcher.');
  return scoreOf(runSolo({ domain, scenario, seed, baseline }) as DispatchWorld);
}
