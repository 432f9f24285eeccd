import type { Attributes } from '@opentelemetry/api';
import { z } from 'zod';
import { type Journal, type StepContext, TryAgain } from '../../agents/agent.ts';
import type { ClaudeSetup } from '../../agents/claude/agent.ts';
import { section } from '../../agents/claude/quote.ts';
import type { Notice } from '../../domains/kit/notice.ts';
import { advisoryTextSchema } from './entries.ts';

const MAX_OUTPUT_TOKENS = 4_096;
const FORMAT = z.object({ text: z.string() });
const answerSchema = z.object({ text: advisoryTextSchema });

interface Assignment {
  audience: string;
  notice: Notice;
  /** The agent's first draft, if that failed the safety policy. */
  failed: { text: string; reason: string } | null;
}

type DraftContext = Pick<StepContext, 'signal' | 'settings'> & { journal: Journal; attributes: Attributes };

export type Drafted = { text: string } | { problem: string };

/** Words an advisory, in one model call at most. Throwing asks for another attempt. */
export type Drafter = (assignment: Assignment, context: DraftContext) => Promise<Drafted>;

export function claudeDrafter({ callModel, prompts, model }: ClaudeSetup): Drafter {
  return async ({ audience, notice, failed }, { signal, settings, journal, attributes }) => {
    const content = prompts.fill('advisory', {
      notice: section('notice', [{ audience, ...notice }]),
      failed: section('failed', failed ? [failed] : []),
    });
    const { failure, text } = await journal.around(callModel)(
      {
        model: settings?.model ?? model,
        maxTokens: MAX_OUTPUT_TOKENS,
        messages: [{ role: 'user', content }],
        answer: FORMAT,
      },
      { signal, promptHash: prompts.hash, attributes },
    );
    if (failure?.errorClass === 'aborted') signal.throwIfAborted();
    if (failure?.retryable) throw new TryAgain(failure.errorClass, failure.detail, failure.retryAfterMs);
    if (failure) return { problem: failure.detail };
    const answer = answerSchema.safeParse(jsonIn(text)).data;
    if (answer) return answer;
    const problem = 'The reply was not the text of an advisory.';
    await journal.reject(problem);
    return { problem };
  };
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
