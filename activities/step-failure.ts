import { ApplicationFailure } from '@temporalio/activity';
import { TryAgain } from '../agents/agent.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Spend } from '../protocol/reducers/turn.ts';
import type { Usage } from '../protocol/step.ts';
import type { Attempt, AttemptKey, Attempts } from '../store/attempts.ts';

export function totalOf(attempts: Attempt[]): Usage & { activeMs: number } {
  const sum = (field: keyof Usage | 'activeMs'): number => attempts.reduce((total, one) => total + one[field], 0);
  return {
    modelCalls: sum('modelCalls'),
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    activeMs: sum('activeMs'),
  };
}

/** Stores an agent's error, and gives the failure that tells Temporal whether and when to try again. */
export async function countFailure(
  attempts: Attempts,
  key: AttemptKey,
  { error, activeMs, allowed }: { error: unknown; activeMs: number; allowed: number },
): Promise<ApplicationFailure> {
  const message = (error instanceof Error ? error.message : String(error)).slice(0, LIMITS.reasonLength);
  const type = error instanceof TryAgain ? error.errorClass : 'agent-error';
  await attempts.note(key, { errorClass: type, detail: message, activeMs });

  const all = await attempts.list(key);
  // One that was aborted, or died with its worker, is not the agent's failure.
  const failures = all.filter(({ errorClass }) => errorClass !== null && errorClass !== 'aborted').length;
  const total = totalOf(all);
  const spend: Spend = { activeMs: total.activeMs, tokens: total.inputTokens + total.outputTokens };
  return ApplicationFailure.create({
    type,
    message,
    details: [spend],
    nonRetryable: failures >= allowed,
    ...(error instanceof TryAgain && { nextRetryDelay: error.waitMs(failures) }),
  });
}
