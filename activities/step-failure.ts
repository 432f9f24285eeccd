import { ApplicationFailure } from '@temporalio/activity';
import { TryAgain } from '../agents/agent.ts';
import { addUsage } from '../models/usage.ts';
import { LIMITS } from '../protocol/limits.ts';
import { AppendRefused } from '../protocol/record/append-errors.ts';
import type { Spend } from '../protocol/reducers/turn.ts';
import { budgetedTokens, type Usage } from '../protocol/step.ts';
import { SimulatorFault, SimulatorUnavailable } from '../simulator/faults.ts';
import type { Attempt, AttemptKey, Attempts } from '../store/attempts.ts';
import { StoreUnavailable } from '../store/outage.ts';
import { AgentGaveUp } from './failures.ts';

export function totalOf(attempts: Attempt[]): Usage & { activeMs: number } {
  const total = { modelCalls: 0, inputTokens: 0, outputTokens: 0, activeMs: 0 };
  for (const attempt of attempts) {
    addUsage(total, attempt);
    total.activeMs += attempt.activeMs;
  }
  return total;
}

/** An error that is the store's or the simulator's, though it came out of an agent's step. */
export function isNotTheAgents(error: unknown): boolean {
  return [StoreUnavailable, SimulatorFault, SimulatorUnavailable, AppendRefused].some((kind) => error instanceof kind);
}

/** Stores an agent's error, and gives the one to throw, which says whether and when to try again. */
export async function countFailure(
  attempts: Attempts,
  key: AttemptKey,
  { error, activeMs, allowed }: { error: unknown; activeMs: number; allowed: number },
): Promise<ApplicationFailure | AgentGaveUp> {
  const message = (error instanceof Error ? error.message : String(error)).slice(0, LIMITS.reasonLength);
  const type = error instanceof TryAgain ? error.errorClass : 'agent-error';
  await attempts.note(key, { errorClass: type, detail: message, activeMs });

  const all = await attempts.list(key);
  // One that was aborted, or died with its worker, is not the agent's failure.
  const failures = all.filter(({ errorClass }) => errorClass !== null && errorClass !== 'aborted').length;
  const total = totalOf(all);
  const spend: Spend = { activeMs: total.activeMs, tokens: budgetedTokens(total) };
  if (failures >= allowed) return new AgentGaveUp(type, message, spend);
  return ApplicationFailure.create({
    type,
    message,
    ...(error instanceof TryAgain && { nextRetryDelay: error.waitMs(failures) }),
  });
}
