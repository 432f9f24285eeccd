import { overTheWire } from '../domains/kit/wire.ts';
import { admitExchange, type SentTurn } from '../protocol/checks/admit.ts';
import { assess } from '../protocol/checks/evidence.ts';
import type { Check } from '../protocol/checks/findings.ts';
import type { CheckInputs } from '../protocol/checks/inputs.ts';
import { runCheck } from '../protocol/checks/run.ts';
import { defineJob } from '../protocol/job.ts';
import { latestWorld, type Situation } from '../protocol/record/situation.ts';
import type { Evidence } from '../protocol/scenario.ts';

// The protocol's checks, as jobs for the pool.

export const checkJob = defineJob(
  import.meta.url,
  function check(situation: Situation, { check: asked, ...inputs }: Omit<CheckInputs, 'situation'> & { check: Check }) {
    return runCheck(asked, { situation, ...inputs });
  },
);

export const admitJob = defineJob(
  import.meta.url,
  function admit(situation: Situation, { turns, epoch }: { turns: SentTurn[]; epoch: string }) {
    return admitExchange(situation, overTheWire(situation, turns), epoch);
  },
);

/** Why the simulator would reject a person's evidence now, or null. */
export const trialJob = defineJob(import.meta.url, function trial(situation: Situation, evidence: Evidence) {
  const result = assess(situation, { evidence, source: 'person' });
  return result.type === 'evidence.rejected' ? result.data.reason : null;
});

/** The world with all the evidence so far, from which a fork starts. */
export const worldJob = defineJob(import.meta.url, function world(situation: Situation) {
  return latestWorld(situation);
});
