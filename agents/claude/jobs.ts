import type { ToolUseBlock } from '@anthropic-ai/sdk/resources/messages';
import { defineJob } from '../../protocol/job.ts';
import type { SignedMessage } from '../../protocol/message.ts';
import type { Toolbox } from '../toolbox.ts';
import { brief } from './briefing.ts';
import { Desk } from './desk.ts';
import { Prompts } from './prompts.ts';

// The parts of a model's turn that use the simulator.

/** How the turn stood after its last step. */
export interface TurnSoFar {
  plans: Record<string, unknown>;
  /** With `submit_message`. */
  submitted: SignedMessage[];
  onlyVotes: boolean;
}

export const briefJob = defineJob(import.meta.url, function writeBriefing(tools: Toolbox, texts: Prompts['texts']) {
  return brief(tools, new Prompts(texts));
});

export const toolCallsJob = defineJob(
  import.meta.url,
  function callTools(tools: Toolbox, { turn, uses }: { turn: TurnSoFar; uses: ToolUseBlock[] }) {
    const desk = deskFor(tools, turn);
    return { results: desk.useTools(uses), plans: desk.plans, submitted: tools.submitted };
  },
);

export const answerJob = defineJob(
  import.meta.url,
  function deliverAnswer(tools: Toolbox, { turn, text }: { turn: TurnSoFar; text: string }) {
    return { problems: deskFor(tools, turn).deliver(text), messages: tools.submitted };
  },
);

function deskFor(tools: Toolbox, { plans, submitted, onlyVotes }: TurnSoFar): Desk {
  tools.resume(submitted);
  return new Desk(tools, plans, onlyVotes);
}
