import { APIError } from 'openai';
import type { ModelFailure } from '../failure.ts';
import { failureOfSilence, failureOfStatus } from '../http-failure.ts';

const VARIABLES = { key: 'OPENAI_API_KEY', url: 'OPENAI_BASE_URL' };
/** OpenAI answers an empty balance with 429, as it does a rate limit. Gateways answer 402. */
const SPEND_CAP_CODES = ['insufficient_quota', 'billing_hard_limit_reached', 'budget_exceeded'];

export function failureOfError(error: unknown): ModelFailure {
  if (!(error instanceof APIError) || error.status === undefined) return failureOfSilence(error, VARIABLES);
  const { status, code, type, headers } = error;
  const isSpendCap = status === 402 || [code, type].some((name) => SPEND_CAP_CODES.includes(name ?? ''));
  // The SDK puts the status before the server's words.
  return failureOfStatus({ status, message: error.message.replace(/^\d+ /, ''), headers, isSpendCap }, VARIABLES);
}
