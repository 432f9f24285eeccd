import type { SignedMessage } from './message.ts';
import type { StepFact, TurnFailure } from './reducers/turn.ts';

export interface Usage {
  modelCalls: number;
  /** Cache reads and writes included. */
  inputTokens: number;
  outputTokens: number;
}

/** How one step of a turn ended. It is stored as JSON. `transcript` is what the step adds to the turn's. */
export type Step = { usage?: Usage } & (
  | { outcome: 'continue'; transcript: unknown[] }
  | { outcome: 'messages'; messages: SignedMessage[] }
  | { outcome: 'failed'; failure: TurnFailure }
);

/** What a round needs to know of a step. */
export function factOfStep(step: Step, activeMs: number): StepFact {
  const spend = { activeMs, tokens: (step.usage?.inputTokens ?? 0) + (step.usage?.outputTokens ?? 0) };
  return step.outcome === 'failed'
    ? { outcome: 'failed', failure: step.failure, ...spend }
    : { outcome: step.outcome, ...spend };
}
