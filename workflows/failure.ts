import { ApplicationFailure, TemporalFailure, TimeoutFailure } from '@temporalio/workflow';
import { LIMITS } from '../protocol/limits.ts';
import type { TurnFailure } from '../protocol/reducers/turn.ts';

/** The class and the words of what made an activity or a child workflow fail. */
export function explain(error: unknown): TurnFailure {
  if (error instanceof TimeoutFailure) return { reason: 'timeout', detail: 'No worker finished it in time.' };
  if (error instanceof TemporalFailure && !(error instanceof ApplicationFailure) && error.cause)
    return explain(error.cause);
  const reason = (error instanceof ApplicationFailure && error.type) || 'fault';
  return { reason, detail: (error instanceof Error ? error.message : String(error)).slice(0, LIMITS.reasonLength) };
}
