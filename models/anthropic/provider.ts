import { Anthropic, APIConnectionError, APIError } from '@anthropic-ai/sdk';
import type { Message, MessageCreateParamsNonStreaming } from '@anthropic-ai/sdk/resources/messages';
import { z } from 'zod';
import { jsonBytes } from '../../protocol/canonical.ts';
import { ABORTED, NO_KEY } from '../failure.ts';
import type { Provider, SendResult } from '../request.ts';
import { failureOfError } from './failure.ts';
import { decode, encode } from './wire.ts';

/** Several times what the largest `max_tokens` in use could give. */
const REPLY_BYTES = 256 * 1024;
const KEPT_OF_OVERSIZED = 16 * 1024;

const count = z.int().min(0);
const replySchema = z.object({
  content: z.array(z.object({ type: z.string() })),
  usage: z.object({
    input_tokens: count,
    output_tokens: count,
    cache_read_input_tokens: count.nullish(),
    cache_creation_input_tokens: count.nullish(),
  }),
});

export function anthropic(apiKey: string | undefined, baseURL: string): Provider {
  let client: Anthropic | undefined;
  async function send(prompt: MessageCreateParamsNonStreaming, signal: AbortSignal): Promise<SendResult> {
    if (!apiKey) return { sent: false, reply: null, failure: { errorClass: 'bad-key', detail: NO_KEY, fatal: true } };
    if (signal.aborted) return { sent: false, reply: null, failure: ABORTED };
    try {
      // The SDK's own span would count the tokens a second time.
      client ??= new Anthropic({ apiKey, authToken: null, baseURL, maxRetries: 0, openTelemetry: false });
      return bounded(await client.messages.create(prompt, { signal }));
    } catch (error) {
      if (signal.aborted) return { sent: true, reply: null, failure: ABORTED };
      const cause = error instanceof Error ? error : undefined;
      const failure = failureOfError(error instanceof APIError ? error : new APIConnectionError({ cause }));
      return { sent: true, reply: null, failure: { ...failure, detail: failure.detail.replaceAll(apiKey, '[key]') } };
    }
  }
  return { name: 'anthropic', encode, send, decode };
}

function bounded(reply: Message): SendResult {
  if (!replySchema.safeParse(reply).success) {
    const detail = 'The answer is not one of the Messages API. Check ANTHROPIC_BASE_URL.';
    return { sent: true, reply: null, failure: { errorClass: 'unavailable', detail, retryable: true } };
  }
  const bytes = jsonBytes(reply);
  if (bytes <= REPLY_BYTES) return { sent: true, reply, failure: null };
  const text = JSON.stringify(reply.content).slice(0, KEPT_OF_OVERSIZED);
  return {
    sent: true,
    reply: { ...reply, content: [{ type: 'text', text, citations: null }] },
    failure: { errorClass: 'oversized', detail: `The reply had ${bytes} bytes, and may have ${REPLY_BYTES} at most.` },
  };
}
