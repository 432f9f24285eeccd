import type { Step } from '../protocol/step.ts';
import type { AgentView } from '../protocol/view.ts';
import type { Toolbox } from './toolbox.ts';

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
