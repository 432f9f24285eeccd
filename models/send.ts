import { jsonBytes } from '../protocol/canonical.ts';
import { abortedBy, type ModelFailure } from './failure.ts';
import type { SendResult } from './request.ts';
import type { ModelSettings } from './settings.ts';

/** More than the largest `max_tokens` that can be set would give. */
const REPLY_BYTES = 256 * 1024;
const KEPT_OF_OVERSIZED = 16 * 1024;

/** A caller's signal ends a call. This only keeps an SDK's own timer from ending it first. */
export const SDK_TIMEOUT_MS = 2 * 3_600_000;

/** What differs between providers in sending one request. */
export interface Transport<Reply> {
  post(prompt: object, signal: AbortSignal): Promise<Reply>;
  failureOf(error: unknown): ModelFailure;
  isReply(reply: unknown): boolean;
  /** What to say of an answer that is not a reply. */
  notAReply: string;
  /** The same reply, with its content replaced by the first characters of it. */
  shorten(reply: Reply, length: number): Reply;
}

export async function sendBy<Reply>(
  transport: Transport<Reply>,
  { apiKey, missing }: ModelSettings,
  prompt: object,
  signal: AbortSignal,
): Promise<SendResult> {
  if (missing) return { sent: false, reply: null, failure: { errorClass: 'bad-key', detail: missing, fatal: true } };
  if (signal.aborted) return { sent: false, reply: null, failure: abortedBy(signal) };
  try {
    return bounded(transport, await transport.post(prompt, signal));
  } catch (error) {
    if (signal.aborted) return { sent: true, reply: null, failure: abortedBy(signal) };
    const failure = transport.failureOf(error);
    const detail = apiKey ? failure.detail.replaceAll(apiKey, '[key]') : failure.detail;
    return { sent: true, reply: null, failure: { ...failure, detail } };
  }
}

function bounded<Reply>({ isReply, notAReply, shorten }: Transport<Reply>, reply: Reply): SendResult {
  if (!isReply(reply)) {
    return { sent: true, reply: null, failure: { errorClass: 'unavailable', detail: notAReply, retryable: true } };
  }
  const bytes = jsonBytes(reply);
  if (bytes <= REPLY_BYTES) return { sent: true, reply, failure: null };
  return {
    sent: true,
    reply: shorten(reply, KEPT_OF_OVERSIZED),
    failure: { errorClass: 'oversized', detail: `The reply had ${bytes} bytes, and may have ${REPLY_BYTES} at most.` },
  };
}
