import pLimit from 'p-limit';
import { addUsage } from '../../models/usage.ts';
import type { Usage } from '../../protocol/step.ts';
import type { Judging } from './grader.ts';
import { JudgeUnavailable } from './judge/judge.ts';
import type { Score, Verdict } from './score.ts';
import { type Pass, withRetries } from './score-all.ts';
import type { Selection } from './selection.ts';

/** The same outputs, judged several times. The first time is the run that is stored and reported. */
export interface Repeats {
  times: number;
  /** The pairs of an output and a criterion that were compared. */
  verdicts: number;
  /** Those that did not get the same verdict each time. */
  flips: { id: string; criterion: string; verdicts: Verdict[] }[];
}

interface Repeated {
  repeats: Repeats | null;
  usage: Usage;
  /** Why the judge was given up on. There are no `repeats` then. */
  fault: string | null;
}

/** A chat model's replies are kept as they come, so the same command goes on without paying again. */
export async function repeatRun(
  { scorer, concurrency }: Judging,
  { outputs }: Selection,
  { times, onProgress }: Pick<Pass, 'onProgress'> & { times: number },
): Promise<Repeated> {
  const repeated: Repeated = { repeats: null, usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 }, fault: null };
  let done = 0;
  const compared = await pLimit(concurrency).map(outputs, async (output) => {
    // The first is asked for too, and costs nothing unless the judge gave no reply then. An outage is no flip.
    const runs: Score[][] = [];
    for (let repeat = 1; repeat <= times && repeated.fault === null; repeat += 1) {
      try {
        const { scores, usage } = await withRetries(
          () => scorer.assess(output, { repeat }),
          (error) => (error instanceof JudgeUnavailable && error.mayPass ? error.retryAfterMs : null),
        );
        addUsage(repeated.usage, usage);
        runs.push(scores);
      } catch (error) {
        if (!(error instanceof JudgeUnavailable)) throw error;
        repeated.fault = error.message;
      }
    }
    onProgress('Repeated', ++done, outputs.length);
    return (runs[0] ?? []).map(({ criterion }) => ({
      ...{ id: output.name, criterion },
      verdicts: runs.map((scores) => scores.find((score) => score.criterion === criterion)?.verdict ?? 'unscored'),
    }));
  });
  const all = compared.flat();
  const flips = all.filter(({ verdicts }) => new Set(verdicts).size > 1);
  return repeated.fault === null ? { ...repeated, repeats: { times, verdicts: all.length, flips } } : repeated;
}
