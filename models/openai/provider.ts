import type { ClientOptions } from 'openai';
import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources/chat/completions';
import { Agent, fetch } from 'undici';
import type { Provider } from '../request.ts';
import { SDK_TIMEOUT_MS, sendBy, type Transport } from '../send.ts';
import type { ModelSettings } from '../settings.ts';
import { openAiClient } from './client.ts';
import { failureOfError } from './failure.ts';
import { decode, type Reply, replySchema } from './reply.ts';
import { encode } from './request.ts';

/** Chat Completions, as llama.cpp, Ollama, vLLM, gateways and OpenAI serve it. */
export function openAi(settings: ModelSettings): Provider {
  // Node's own fetch gives up on a server that is silent for five minutes, which a slow model can be.
  const patient = { fetch, fetchOptions: { dispatcher: new Agent({ headersTimeout: 0, bodyTimeout: 0 }) } };
  const options = { ...(patient as unknown as ClientOptions), timeout: SDK_TIMEOUT_MS };
  const client = openAiClient(settings.baseUrl, settings.apiKey, options);
  const transport: Transport<Reply> = {
    post: (prompt: ChatCompletionCreateParamsNonStreaming, signal) =>
      client.chat.completions.create(prompt, { signal }) as Promise<unknown> as Promise<Reply>,
    failureOf: failureOfError,
    isReply: (reply) => replySchema.safeParse(reply).success,
    notAReply: 'The answer is not one of Chat Completions. Check OPENAI_BASE_URL, which usually ends in /v1.',
    shorten: ({ id, model, usage, choices: [{ message, finish_reason }] }, length) => ({
      ...{ id, model, usage },
      choices: [{ finish_reason, message: { content: JSON.stringify(message).slice(0, length) } }],
    }),
  };
  return {
    name: 'openai',
    encode: (request) => encode(request, settings),
    send: (prompt, signal) => sendBy(transport, settings, prompt, signal),
    decode,
  };
}
