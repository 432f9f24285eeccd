import type { Anthropic } from '@anthropic-ai/sdk';
import type { Message, MessageCreateParamsNonStreaming } from '@anthropic-ai/sdk/resources/messages';
import { type Attributes, isSpanContextValid } from '@opentelemetry/api';
import pLimit from 'p-limit';
import { z } from 'zod';
import { hashOf, jsonBytes } from '../../protocol/canonical.ts';
import { describeChat, startChatSpan } from './chat-span.ts';
import { failureOfError, failureOfStop, type ModelFailure, NO_KEY } from './failure.ts';

export interface ModelSettings {
  apiKey: string | undefined;
  baseUrl: string;
  /** For the whole process, whoever makes the calls. */
  concurrentCalls: number;
  /** Whether prompts and replies go onto spans. */
  captureContent: boolean;
}

export interface CallOptions {
  /** Ends the wait for a free slot, or aborts the HTTP request. */
  signal: AbortSignal;
  /** Names the version of the prompt. By default it is the hash of the system prompt. */
  promptHash?: string;
  /** More for the `chat` span. */
  attributes?: Attributes;
  /** Is handed the wait for a free slot, so that a caller can stop its clock. */
  onWait?: ((wait: Promise<void>) => void) | undefined;
  /** Is asked once the call has its slot. If it says no, nothing is sent, and the failure's class is `budget`. */
  mayStart?: (() => Promise<boolean>) | undefined;
  /** Is awaited before the slot is freed, so that the next call's `mayStart` can count this one. */
  onEnd?: (call: ModelCall) => Promise<void>;
  /** Is awaited once the call has its slot and its span. If it rejects, so does the call, and nothing is sent. */
  beforeSend?: (ids: Pick<ModelCall, 'promptHash' | 'traceId' | 'spanId'>) => Promise<void>;
}

export interface ModelCall {
  request: MessageCreateParamsNonStreaming;
  promptHash: string;
  /** False when no request left this process. */
  sent: boolean;
  /** A refused or cut-off reply is here too. Trust it only if `failure` is null. */
  reply: Message | null;
  /** The reply's text blocks, joined. */
  text: string;
  /** `input` includes the cache's reads and writes. */
  tokens: { input: number; output: number; cacheRead: number; cacheWrite: number };
  failure: ModelFailure | null;
  /** Of the `chat` span, or null with tracing off. */
  traceId: string | null;
  spanId: string | null;
}

/** Makes one Messages call at most, and never retries. What goes wrong with it is in `failure`, and is not thrown. */
export type CallModel = (request: MessageCreateParamsNonStreaming, options: CallOptions) => Promise<ModelCall>;

type Answer = Pick<ModelCall, 'sent' | 'reply' | 'failure'>;

/** Several times what the largest `max_tokens` in use could give. */
const REPLY_BYTES = 256 * 1024;
const KEPT_OF_OVERSIZED = 16 * 1024;
const ABORTED: ModelFailure = { errorClass: 'aborted', detail: 'The call was aborted.' };

const OVER_BUDGET: ModelFailure = {
  errorClass: 'budget',
  detail: 'The round had used up its tokens before this call.',
};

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

const slots = pLimit(1);

export function connectModel(settings: ModelSettings): CallModel {
  const { apiKey, baseUrl: baseURL, captureContent } = settings;
  slots.concurrency = settings.concurrentCalls;
  let client: Anthropic | undefined;

  async function send(request: MessageCreateParamsNonStreaming, signal: AbortSignal): Promise<Answer> {
    if (!apiKey) return { sent: false, reply: null, failure: { errorClass: 'bad-key', detail: NO_KEY, fatal: true } };
    // The SDK is slow to load, and a run with rule-based agents never needs it.
    const sdk = await import('@anthropic-ai/sdk');
    if (signal.aborted) return { sent: false, reply: null, failure: ABORTED };
    try {
      // The SDK's own span would count the tokens a second time.
      client ??= new sdk.Anthropic({ apiKey, authToken: null, baseURL, maxRetries: 0, openTelemetry: false });
      return answerOf(await client.messages.create(request, { signal }));
    } catch (error) {
      if (signal.aborted) return { sent: true, reply: null, failure: ABORTED };
      const cause = error instanceof Error ? error : undefined;
      const failure = failureOfError(error instanceof sdk.APIError ? error : new sdk.APIConnectionError({ cause }));
      return { sent: true, reply: null, failure: { ...failure, detail: failure.detail.replaceAll(apiKey, '[key]') } };
    }
  }

  async function sendInSpan(
    request: MessageCreateParamsNonStreaming,
    promptHash: string,
    options: CallOptions,
  ): Promise<ModelCall> {
    const span = startChatSpan(request, options.attributes);
    const context = span.spanContext();
    const { traceId = null, spanId = null } = isSpanContextValid(context) ? context : {};
    try {
      await options.beforeSend?.({ promptHash, traceId, spanId });
      const answer = await send(request, options.signal);
      const call = { request, promptHash, ...answer, ...contentOf(answer.reply), traceId, spanId };
      describeChat(span, call, captureContent);
      return call;
    } finally {
      span.end();
    }
  }

  return async (request, options) => {
    const { signal, promptHash = hashOf(request.system ?? ''), onWait, mayStart, onEnd } = options;
    const release = await takeSlot(signal, onWait);
    try {
      if (mayStart && !(await mayStart())) {
        const unsent = { sent: false, reply: null, failure: OVER_BUDGET, traceId: null, spanId: null };
        return { request, promptHash, ...unsent, ...contentOf(null) };
      }
      const call = await sendInSpan(request, promptHash, options);
      await onEnd?.(call);
      return call;
    } finally {
      release();
    }
  };
}

/** Gives the function that frees the slot. An abort ends the wait at once. */
async function takeSlot(signal: AbortSignal, onWait: CallOptions['onWait']): Promise<() => void> {
  let release = (): void => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const wait = new Promise<void>((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener('abort', () => resolve(), { once: true });
    void slots(() => {
      resolve();
      return held;
    });
  });
  onWait?.(wait);
  await wait;
  return release;
}

function answerOf(reply: Message): Answer {
  if (!replySchema.safeParse(reply).success) {
    const detail = 'The answer is not one of the Messages API. Check ANTHROPIC_BASE_URL.';
    return { sent: true, reply: null, failure: { errorClass: 'unavailable', detail, retryable: true } };
  }
  const bytes = jsonBytes(reply);
  if (bytes <= REPLY_BYTES) return { sent: true, reply, failure: failureOfStop(reply) };
  const text = JSON.stringify(reply.content).slice(0, KEPT_OF_OVERSIZED);
  return {
    sent: true,
    reply: { ...reply, content: [{ type: 'text', text, citations: null }] },
    failure: { errorClass: 'oversized', detail: `The reply had ${bytes} bytes, and may have ${REPLY_BYTES} at most.` },
  };
}

export function contentOf(reply: Message | null): Pick<ModelCall, 'text' | 'tokens'> {
  const text = reply?.content.map((block) => (block.type === 'text' ? block.text : '')).join('') ?? '';
  const cacheRead = reply?.usage.cache_read_input_tokens ?? 0;
  const cacheWrite = reply?.usage.cache_creation_input_tokens ?? 0;
  const input = (reply?.usage.input_tokens ?? 0) + cacheRead + cacheWrite;
  return { text, tokens: { input, output: reply?.usage.output_tokens ?? 0, cacheRead, cacheWrite } };
}
