import { ActivityFailure, ApplicationFailure, TemporalFailure, TimeoutFailure } from '@temporalio/workflow';
import type { FinalFailure } from '../activities/calls.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { TurnFailure } from '../protocol/reducers/turn.ts';

/** An activity has stopped trying, for a fault of its agent or of the simulator. */
export class GaveUp extends Error {
  readonly failure: FinalFailure;

  constructor(failure: FinalFailure) {
    super(failure.detail);
    this.failure = failure;
  }
}

export function finalFailureIn(error: unknown): FinalFailure | undefined {
  const cause = error instanceof ActivityFailure ? error.cause : error;
  return cause instanceof ApplicationFailure ? (cause.details?.[0] as FinalFailure | undefined) : undefined;
}

/** The store has refused this workflow's view of the record. That is no fault: the incident resumes from the record. */
export function isOutOfStep(error: unknown): boolean {
  return explain(error).reason === 'out-of-step';
}

/** The class and the words of what made an activity or a child workflow fail. */
export function explain(error: unknown): TurnFailure {
  if (error instanceof GaveUp) return { reason: error.failure.reason, detail: error.failure.detail };
  if (error instanceof TimeoutFailure) return { reason: 'timeout', detail: 'No worker finished it in time.' };
  if (error instanceof TemporalFailure && !(error instanceof ApplicationFailure) && error.cause)
    return explain(error.cause);
  const reason = (error instanceof ApplicationFailure && error.type) || 'fault';
  return { reason, detail: (error instanceof Error ? error.message : String(error)).slice(0, LIMITS.reasonLength) };
}
