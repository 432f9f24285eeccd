import { randomUUID } from 'node:crypto';
import { type Attributes, isSpanContextValid } from '@opentelemetry/api';
import { hashOf } from '../protocol/canonical.ts';
import { describeChat, startChatSpan } from './chat-span.ts';
import { countedClass, type ModelFailure } from './failure.ts';
import type { ModelRequest, Part, Provider, SendResult, Tokens } from './request.ts';
import type { ModelKind, ModelSettings } from './settings.ts';
import { SLOTS, takeSlot } from './slots.ts';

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
  onEnd?: (call: ModelCall, figures: CallFigures) => Promise<void>;
  /** Is awaited once the call has its slot and its span. If it rejects, so does the call, and nothing is sent. */
  beforeSend?: (call: Pick<ModelCall, 'prompt' | 'promptHash' | 'traceId' | 'spanId'>) => Promise<void>;
  /** Is asked first. If it gives an earlier answer to the same prompt, that is the result, and nothing is sent. */
  findAnswer?: (prompt: object) => Promise<StoredAnswer | undefined>;
}

export interface ModelCall extends SendResult {
  request: ModelRequest;
  /** The request in its provider's own form. */
  prompt: object;
  promptHash: string;
  /** Trust these only if `failure` is null. */
  parts: Part[];
  /** The text parts, joined. */
  text: string;
  /** Null if a reply came and its server did not say. */
  tokens: Tokens | null;
  /** Of the `chat` span, or null with tracing off. */
  traceId: string | null;
  spanId: string | null;
}

/** What is counted of one call. None of it is secret. */
export interface CallFigures {
  id: string;
  kind: ModelKind;
  model: string;
  startMs: number;
  durationMs: number;
  /** `aborted` is no error. */
  errorClass: string | null;
  tokens: Tokens | null;
}

export type StoredAnswer = Pick<ModelCall, 'reply' | 'failure' | 'promptHash' | 'traceId' | 'spanId'>;

/** Makes one call at most, and never retries. What goes wrong with it is in `failure`, and is not thrown. */
export type CallModel = (request: ModelRequest, options: CallOptions) => Promise<ModelCall>;

const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const OVER_BUDGET: ModelFailure = {
  errorClass: 'budget',
  detail: 'The round had used up its tokens before this call.',
};

/** A provider's SDK is slow to load, and a run with rule-based agents never needs it. */
const PROVIDERS: Record<ModelKind, (settings: ModelSettings) => Promise<Provider>> = {
  claude: async (settings) => (await import('./anthropic/provider.ts')).anthropic(settings),
  openai: async (settings) => (await import('./openai/provider.ts')).openAi(settings),
};

export function connectModel(settings: ModelSettings): CallModel {
  SLOTS[settings.kind].concurrency = settings.concurrentCalls;
  let loading: Promise<Provider> | undefined;
  return async (request, options) => {
    loading ??= PROVIDERS[settings.kind](settings);
    options.onWait?.(
      loading.then(
        () => {},
        () => {},
      ),
    );
    return callOnce(await loading, request, { ...options, settings });
  };
}

async function callOnce(
  provider: Provider,
  request: ModelRequest,
  options: CallOptions & { settings: ModelSettings },
): Promise<ModelCall> {
  const { signal, promptHash = hashOf(request.system ?? ''), mayStart } = options;
  const asked = { request, prompt: provider.encode(request), promptHash, traceId: null, spanId: null };
  const earlier = await options.findAnswer?.(asked.prompt);
  const again = earlier && { ...asked, ...earlier, ...read(provider, { ...earlier, sent: false }) };
  // A reply that asks for another attempt would ask for ever.
  if (again && !again.failure?.retryable) return again;

  const release = await takeSlot(SLOTS[options.settings.kind], signal, options.onWait);
  try {
    if (mayStart && !(await mayStart())) {
      return { ...asked, ...read(provider, { sent: false, reply: null, failure: OVER_BUDGET }) };
    }
    const startMs = Date.now();
    const call = await sendInSpan(provider, asked, options);
    await options.onEnd?.(call, {
      id: randomUUID(),
      kind: options.settings.kind,
      model: request.model,
      startMs,
      durationMs: Date.now() - startMs,
      errorClass: call.failure && countedClass(call.failure),
      tokens: call.tokens,
    });
    return call;
  } finally {
    release();
  }
}

async function sendInSpan(
  provider: Provider,
  { request, prompt, promptHash }: Pick<ModelCall, 'request' | 'prompt' | 'promptHash'>,
  options: CallOptions & { settings: ModelSettings },
): Promise<ModelCall> {
  const { maxTokens, captureContent } = options.settings;
  const span = startChatSpan(provider.name, { model: request.model, maxTokens }, options.attributes);
  const context = span.spanContext();
  const { traceId = null, spanId = null } = isSpanContextValid(context) ? context : {};
  try {
    await options.beforeSend?.({ prompt, promptHash, traceId, spanId });
    const result = await provider.send(prompt, options.signal);
    const call = { request, prompt, promptHash, traceId, spanId, ...read(provider, result) };
    describeChat(span, call, result.reply ? provider.decode(result.reply) : null, captureContent);
    return call;
  } finally {
    span.end();
  }
}

function read(
  provider: Provider,
  { sent, reply, failure }: SendResult,
): SendResult & Pick<ModelCall, 'parts' | 'text' | 'tokens'> {
  const reading = reply ? provider.decode(reply) : null;
  const { parts = [], tokens = NO_TOKENS } = reading ?? {};
  const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return { sent, reply, failure: failure ?? reading?.failure ?? null, parts, text, tokens };
}
