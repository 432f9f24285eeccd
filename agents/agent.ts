import type { SignedMessage } from '../protocol/message.ts';
import type { TurnFailure } from '../protocol/reducers/turn.ts';
import type { AgentView } from '../protocol/view.ts';
import type { Toolbox } from './toolbox.ts';

export interface Usage {
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
}

export const NO_USAGE: Usage = { modelCalls: 0, inputTokens: 0, outputTokens: 0 };

/** How a step ended. It is stored as JSON. */
export type Step = { usage?: Usage } & (
  | { outcome: 'continue' /** What this step adds to the turn's transcript. */; transcript: unknown[] }
  | { outcome: 'messages'; messages: SignedMessage[] }
  | { outcome: 'failed'; failure: TurnFailure }
);

export interface StepContext {
  /** The five tools, bound to this agent's view and key. */
  tools: Toolbox;
  /** Aborts when the round is voided, the turn's time is up or the worker stops. */
  signal: AbortSignal;
}

/** A way of taking turns. One object serves every agent of its kind, so it keeps nothing between steps. */
export interface Agent {
  /** Makes one model call at most. Throwing asks for another attempt; a `failed` outcome ends the turn. */
  step(view: AgentView, transcript: unknown[], context: StepContext): Promise<Step>;
}
