import { ApplicationFailure, Context } from '@temporalio/activity';
import { LIMITS } from '../protocol/limits.ts';
import type { Situation } from '../protocol/record/situation.ts';
import { UnreadableRecord } from '../store/situations.ts';
import type { Store } from '../store/store.ts';

const SIMULATOR_ATTEMPTS = 3;

/** Runs the simulator on the latest situation. Its failures get few attempts, however many an outage would get. */
export async function simulate<Result>(
  store: Store,
  incidentId: string,
  work: (situation: Situation) => Result,
): Promise<Result> {
  const situation = await store.situations.at(incidentId).catch((error: unknown) => {
    throw error instanceof UnreadableRecord ? simulatorFailure(error) : error;
  });
  try {
    return work(situation);
  } catch (error) {
    throw simulatorFailure(error);
  }
}

function simulatorFailure(error: unknown): ApplicationFailure {
  const cause = error instanceof Error ? error : new Error(String(error));
  return ApplicationFailure.create({
    type: 'simulator',
    message: cause.message.slice(0, LIMITS.reasonLength),
    nonRetryable: Context.current().info.attempt >= SIMULATOR_ATTEMPTS,
    cause,
  });
}
