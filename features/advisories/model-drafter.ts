import type { Attributes } from '@opentelemetry/api';
import { z } from 'zod';
import { type Journal, type StepContext, TryAgain } from '../../agents/agent.ts';
import type { ModelSetup } from '../../agents/model/agent.ts';
import { section } from '../../agents/model/quote.ts';
import type { Notice } from '../../domains/kit/notice.ts';
import { findJson } from '../../models/json.ts';
import { advisoryTextSchema } from './entries.ts';

/** The bound is far above what the prompt asks for. It makes a small model end its draft. */
const FORMAT = z.object({ text: z.string().max(1_500) });
/** It is not in the prompt's file, so that a user's own prompt needs no word of it. */
const SHAPE = 'Answer with JSON alone, in this shape: {"text": the advisory as one string}';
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

export function modelDrafter({ callModel, prompts, settings: { model } }: ModelSetup): Drafter {
  return async ({ audience, notice, failed }, { signal, settings, journal, attributes }) => {
    const content = prompts.fill('advisory', {
      notice: section('notice', [{ audience, ...notice }]),
      failed: section('failed', failed ? [failed] : []),
    });
    const { failure, text } = await journal.around(callModel)(
      {
        model: settings?.model ?? model,
        messages: [{ role: 'user', content: `${content}\n\n${SHAPE}` }],
        answer: FORMAT,
      },
      { signal, promptHash: prompts.hash, attributes },
    );
    if (failure?.errorClass === 'aborted') signal.throwIfAborted();
    if (failure?.retryable) throw new TryAgain(failure.errorClass, failure.detail, failure.retryAfterMs);
    if (failure) return failedWith(failure.errorClass);
    const answer = answerSchema.safeParse(findJson(text)?.value).data;
    if (answer) return answer;
    const problem = 'The reply was not the text of an advisory.';
    await journal.reject(problem);
    return { problem };
  };
}

/** A server's own words may quote the prompt, and every reader sees why an advisory is held. They stay with the attempt. */
export function failedWith(errorClass: string): { problem: string } {
  return { problem: `The model's call failed (${errorClass}).` };
}
