import type { SignedMessage } from './message.ts';
import type { StepFact, TurnFailure } from './reducers/turn.ts';

export interface Usage {
  modelCalls: number;
  /** Cache reads and writes included. */
  inputTokens: number;
  outputTokens: number;
  /** The calls whose server reported no usage. The two counts above leave them out. */
  callsWithoutUsage?: number;
  /** A guess at the tokens of those calls, for budgets alone. */
  estimatedTokens?: number;
}

export function budgetedTokens({ inputTokens, outputTokens, estimatedTokens = 0 }: Usage): number {
  return inputTokens + outputTokens + estimatedTokens;
}

/** How one step of a turn ended. It is stored as JSON. `transcript` is what the step adds to the turn's. */
export type Step = { usage?: Usage } & (
  | { outcome: 'continue'; transcript: unknown[] }
  /** `requestId` is that of the write in which a person sent them. */
  | { outcome: 'messages'; messages: SignedMessage[]; requestId?: string }
  | { outcome: 'failed'; failure: TurnFailure }
);

/** What a round needs to know of a step. */
export function factOfStep(step: Step, activeMs: number): StepFact {
  const spend = { activeMs, tokens: step.usage ? budgetedTokens(step.usage) : 0 };
  return step.outcome === 'failed'
    ? { outcome: 'failed', failure: step.failure, ...spend }
    : { outcome: step.outcome, ...spend };
}
