import { Anthropic } from '@anthropic-ai/sdk';
import type { Message, MessageCreateParamsNonStreaming } from '@anthropic-ai/sdk/resources/messages';
import { z } from 'zod';
import type { Provider } from '../request.ts';
import { SDK_TIMEOUT_MS, sendBy, type Transport } from '../send.ts';
import type { ModelSettings } from '../settings.ts';
import { failureOfError } from './failure.ts';
import { decode, encode, usageSchema } from './wire.ts';

const replySchema = z.object({ content: z.array(z.object({ type: z.string() })), usage: usageSchema.nullish() });

export function anthropic(settings: ModelSettings): Provider {
  const { apiKey, baseUrl: baseURL } = settings;
  let client: Anthropic | undefined;
  const transport: Transport<Message> = {
    post(prompt: MessageCreateParamsNonStreaming, signal) {
      // The SDK's own span would count the tokens a second time.
      const options = { authToken: null, maxRetries: 0, timeout: SDK_TIMEOUT_MS, openTelemetry: false } as const;
      client ??= new Anthropic({ apiKey, baseURL, ...options });
      return client.messages.create(prompt, { signal });
    },
    failureOf: failureOfError,
    isReply: (reply) => replySchema.safeParse(reply).success,
    notAReply: 'The answer is not one of the Messages API. Check ANTHROPIC_BASE_URL.',
    shorten: (reply, length) => ({
      ...reply,
      content: [{ type: 'text', text: JSON.stringify(reply.content).slice(0, length), citations: null }],
    }),
  };
  return {
    name: 'anthropic',
    encode: (request) => encode(request, settings),
    send: (prompt, signal) => sendBy(transport, settings, prompt, signal),
    decode,
  };
}
