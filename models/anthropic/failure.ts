import { APIError } from '@anthropic-ai/sdk';
import type { Message } from '@anthropic-ai/sdk/resources/messages';
import { cutOff, type ModelFailure } from '../failure.ts';
import { failureOfSilence, failureOfStatus } from '../http-failure.ts';

const VARIABLES = { key: 'ANTHROPIC_API_KEY', url: 'ANTHROPIC_BASE_URL' };
const SPEND_CAP_CODES = ['enforced_spend_limit_reached', 'contract_spend_limit_reached'];
/** An empty balance and a workspace's own limit come as a plain 400, which only its words tell from any other. */
const SPEND_CAP_WORDS = /credit balance is too low|reached your specified .*usage limits/i;

export function failureOfError(error: unknown): ModelFailure {
  if (!(error instanceof APIError) || error.status === undefined) return failureOfSilence(error, VARIABLES);
  const { status, errorCode, type, headers } = error;
  const message = error.apiMessage ?? 'no reason given';
  const isSpendCap =
    SPEND_CAP_CODES.includes(errorCode ?? '') || type === 'billing_error' || SPEND_CAP_WORDS.test(message);
  return failureOfStatus({ status, message, headers, isSpendCap }, VARIABLES);
}

/** Only a reply that ends by itself, or to use a tool, is whole. */
export function failureOfStop({ stop_reason: reason, stop_details: details }: Message): ModelFailure | null {
  if (reason === 'end_turn' || reason === 'tool_use') return null;
  if (reason === 'refusal') {
    return { errorClass: 'refusal', detail: `The model refused to answer (${details?.category ?? 'no category'}).` };
  }
  if (reason === 'schema_enforcement_failed') {
    // The request was valid, so Anthropic's advice is to discard the reply and send the same one again.
    return { errorClass: 'invalid-output', detail: 'The reply could not be kept to its schema.', retryable: true };
  }
  return cutOff(reason, reason === 'max_tokens');
}
