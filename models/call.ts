import { type Attributes, isSpanContextValid } from '@opentelemetry/api';
import { hashOf } from '../protocol/canonical.ts';
import { describeChat, startChatSpan } from './chat-span.ts';
import type { ModelFailure } from './failure.ts';
import type { ModelRequest, Part, Provider, SendResult, Tokens } from './request.ts';
import { slots, takeSlot } from './slots.ts';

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
  tokens: Tokens;
  /** Of the `chat` span, or null with tracing off. */
  traceId: string | null;
  spanId: string | null;
}

export type StoredAnswer = Pick<ModelCall, 'reply' | 'failure' | 'promptHash' | 'traceId' | 'spanId'>;

/** Makes one call at most, and never retries. What goes wrong with it is in `failure`, and is not thrown. */
export type CallModel = (request: ModelRequest, options: CallOptions) => Promise<ModelCall>;

const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

const OVER_BUDGET: ModelFailure = {
  errorClass: 'budget',
  detail: 'The round had used up its tokens before this call.',
};

export function connectModel({ apiKey, baseUrl, concurrentCalls, captureContent }: ModelSettings): CallModel {
  slots.concurrency = concurrentCalls;
  let loading: Promise<Provider> | undefined;
  return async (request, options) => {
    // A provider's SDK is slow to load, and a run with rule-based agents never needs it.
    loading ??= import('./anthropic/provider.ts').then(({ anthropic }) => anthropic(apiKey, baseUrl));
    options.onWait?.(
      loading.then(
        () => {},
        () => {},
      ),
    );
    return callOnce(await loading, request, { ...options, captureContent });
  };
}

async function callOnce(
  provider: Provider,
  request: ModelRequest,
  options: CallOptions & { captureContent: boolean },
): Promise<ModelCall> {
  const { signal, promptHash = hashOf(request.system ?? ''), mayStart } = options;
  const asked = { request, prompt: provider.encode(request), promptHash, traceId: null, spanId: null };
  const earlier = await options.findAnswer?.(asked.prompt);
  if (earlier) return { ...asked, ...earlier, ...read(provider, { ...earlier, sent: false }) };

  const release = await takeSlot(signal, options.onWait);
  try {
    if (mayStart && !(await mayStart())) {
      return { ...asked, ...read(provider, { sent: false, reply: null, failure: OVER_BUDGET }) };
    }
    const call = await sendInSpan(provider, asked, options);
    await options.onEnd?.(call);
    return call;
  } finally {
    release();
  }
}

async function sendInSpan(
  provider: Provider,
  { request, prompt, promptHash }: Pick<ModelCall, 'request' | 'prompt' | 'promptHash'>,
  options: CallOptions & { captureContent: boolean },
): Promise<ModelCall> {
  const span = startChatSpan(provider.name, request, options.attributes);
  const context = span.spanContext();
  const { traceId = null, spanId = null } = isSpanContextValid(context) ? context : {};
  try {
    await options.beforeSend?.({ prompt, promptHash, traceId, spanId });
    const result = await provider.send(prompt, options.signal);
    const call = { request, prompt, promptHash, traceId, spanId, ...read(provider, result) };
    describeChat(span, call, result.reply ? provider.decode(result.reply) : null, options.captureContent);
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
