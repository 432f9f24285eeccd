import type { APIError } from '@anthropic-ai/sdk';
import type { Message } from '@anthropic-ai/sdk/resources/messages';
import type { ModelFailure } from '../failure.ts';

const SPEND_CAP_CODES = ['enforced_spend_limit_reached', 'contract_spend_limit_reached'];
/** An empty balance and a workspace's own limit come as a plain 400, which only its words tell from any other. */
const SPEND_CAP_WORDS = /credit balance is too low|reached your specified .*usage limits/i;

export function failureOfError(error: APIError): ModelFailure {
  const { status, errorCode, type } = error;
  if (status === undefined) {
    return { errorClass: 'connection', detail: `The model API gave no answer: ${rootOf(error)}`, retryable: true };
  }
  const said = `${status}: ${error.apiMessage ?? 'no reason given'}`;
  if (SPEND_CAP_CODES.includes(errorCode ?? '') || type === 'billing_error' || SPEND_CAP_WORDS.test(said)) {
    const detail = `The account has reached its spend cap. Raise it, then renegotiate. (${said})`;
    return { errorClass: 'spend-cap', detail, fatal: true };
  }
  if (status === 401 || status === 403) {
    return {
      errorClass: 'bad-key',
      detail: `The API key was refused. Check ANTHROPIC_API_KEY. (${said})`,
      fatal: true,
    };
  }
  if (status === 404) {
    const detail = `The model API has no such model or address. Check MUSTER_MODEL and ANTHROPIC_BASE_URL. (${said})`;
    return { errorClass: 'bad-request', detail, fatal: true };
  }
  if (status < 500 && ![408, 409, 429].includes(status)) {
    return { errorClass: 'bad-request', detail: `The model API refused the request. (${said})` };
  }
  return {
    errorClass: status === 429 ? 'rate-limit' : 'unavailable',
    detail: `The model API could not take the request. (${said})`,
    retryable: true,
    retryAfterMs: retryAfterMs(error.headers),
  };
}

/** Only a reply that ends by itself, or to use a tool, is whole. */
export function failureOfStop({ stop_reason: reason, stop_details: details }: Message): ModelFailure | null {
  if (reason === 'end_turn' || reason === 'tool_use') return null;
  if (reason === 'refusal') {
    return { errorClass: 'refusal', detail: `The model refused to answer (${details?.category ?? 'no category'}).` };
  }
  if (reason === 'schema_enforcement_failed') {
    return { errorClass: 'invalid-output', detail: 'The reply could not be kept to its schema.' };
  }
  return { errorClass: 'cut-off', detail: `The reply was cut off (${reason}).` };
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after') ?? '';
  const asked = Number(headers?.get('retry-after-ms')) || Number(value) * 1000 || Date.parse(value) - Date.now();
  return asked > 0 ? Math.ceil(asked) : undefined;
}

function rootOf(error: Error): string {
  return error.cause instanceof Error ? rootOf(error.cause) : error.message;
}
