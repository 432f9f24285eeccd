import { LIMITS } from '../limits.ts';

export interface TurnFailure {
  /** A short class from a small set, such as `timeout` or `refusal`. Metrics use it as a label. */
  reason: string;
  detail: string;
  /** No later turn could do better, as with a bad key, so the round escalates at once. */
  fatal?: boolean | undefined;
}

/** Working time, which leaves out downtime and waits, and model tokens. */
export interface Spend {
  activeMs: number;
  tokens: number;
}

export const NO_SPEND: Spend = { activeMs: 0, tokens: 0 };

export function addSpend(a: Spend, b: Spend): Spend {
  return { activeMs: a.activeMs + b.activeMs, tokens: a.tokens + b.tokens };
}

export type StepFact = Spend & ({ outcome: 'continue' | 'messages' } | { outcome: 'failed'; failure: TurnFailure });

export interface TurnState extends Spend {
  agent: string;
  /** How many steps are done. The messages of a turn that did not fail are those of its last step. */
  steps: number;
  done: boolean;
  failure?: TurnFailure;
}

export function startTurn(agent: string): TurnState {
  return { agent, steps: 0, done: false, ...NO_SPEND };
}

export function turnAfter(turn: TurnState, step: StepFact, allowed: Spend): TurnState {
  const next = { ...turn, ...addSpend(turn, step), steps: turn.steps + 1 };
  const fail = (failure: TurnFailure): TurnState => ({ ...next, done: true, failure });
  if (step.outcome === 'failed') return fail(step.failure);
  if (step.outcome === 'messages') return { ...next, done: true };
  if (next.activeMs >= allowed.activeMs) return fail({ reason: 'timeout', detail: 'The turn ran out of time.' });
  if (next.tokens >= allowed.tokens) return fail({ reason: 'budget', detail: 'The turn ran out of tokens.' });
  if (next.steps < LIMITS.stepsPerTurn) return next;
  return fail({ reason: 'too-many-steps', detail: `The turn had not ended after ${LIMITS.stepsPerTurn} steps.` });
}
