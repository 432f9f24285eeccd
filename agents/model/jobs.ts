import type { ToolCallPart } from '../../models/request.ts';
import { defineJob } from '../../protocol/job.ts';
import type { SignedMessage } from '../../protocol/message.ts';
import type { Toolbox } from '../toolbox.ts';
import { writeBriefing } from './briefing.ts';
import type { Move } from './moves.ts';
import { Prompts } from './prompts.ts';
import { ToolSession } from './tool-session.ts';

// The parts of a model's turn that use the simulator.

/** How the turn stood after its last step. */
export interface TurnSoFar {
  plans: Record<string, unknown>;
  /** Those that were legal as the turn began. */
  moves: Move[];
  /** With `submit_message`. */
  submitted: SignedMessage[];
  onlyVotes: boolean;
}

export const briefingJob = defineJob(
  import.meta.url,
  function openTurn(tools: Toolbox, { texts, withTools }: { texts: Prompts['texts']; withTools: boolean }) {
    return writeBriefing(tools, new Prompts(texts), withTools);
  },
);

export const toolCallsJob = defineJob(
  import.meta.url,
  function callTools(tools: Toolbox, { turn, uses }: { turn: TurnSoFar; uses: ToolCallPart[] }) {
    const session = sessionFor(tools, turn);
    return { results: session.useTools(uses), plans: session.plans, submitted: tools.submitted };
  },
);

export const answerJob = defineJob(
  import.meta.url,
  function deliverAnswer(tools: Toolbox, { turn, text }: { turn: TurnSoFar; text: string }) {
    return { problems: sessionFor(tools, turn).deliver(text), messages: tools.submitted };
  },
);

function sessionFor(tools: Toolbox, { submitted, ...turn }: TurnSoFar): ToolSession {
  tools.resume(submitted);
  return new ToolSession(tools, turn);
}
