import { zodOutputFormat } from '@anthropic-ai/sdk/helpers/zod';
import { z } from 'zod';
import { advisoryTextSchema } from '../../protocol/advisory.ts';
import { type Agent, TryAgain } from '../agent.ts';
import type { ClaudeSetup } from './agent.ts';
import { section } from './quote.ts';

const MAX_OUTPUT_TOKENS = 4_096;
const FORMAT = { type: 'json_schema', schema: zodOutputFormat(z.object({ text: z.string() })).schema } as const;
const answerSchema = z.object({ text: advisoryTextSchema });

export function claudeDrafter({ callModel, prompts, model }: ClaudeSetup): NonNullable<Agent['draft']> {
  return async ({ audience, notice, failed }, { signal, settings, journal, attributes }) => {
    const content = prompts.fill('advisory', {
      notice: section('notice', [{ audience, ...notice }]),
      failed: section('failed', failed ? [failed] : []),
    });
    const { failure, text } = await journal.around(callModel)(
      {
        model: settings?.model ?? model,
        max_tokens: MAX_OUTPUT_TOKENS,
        messages: [{ role: 'user', content }],
        output_config: { format: FORMAT },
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
