import type { ModelFailure } from './failure.ts';

/** A server's own words are cut to this, since some answer with a whole page. */
const MESSAGE_LENGTH = 2_000;

export interface HttpError {
  status: number;
  message: string;
  headers: Headers | undefined;
  isSpendCap: boolean;
}

/** The variables that a person should check. */
interface Variables {
  key: string;
  url: string;
}

export function failureOfSilence(error: unknown, { url }: Variables): ModelFailure {
  return {
    errorClass: 'connection',
    detail: `The model API gave no answer: ${rootOf(error)}. Check that it is running, and ${url}.`,
    retryable: true,
  };
}

export function failureOfStatus({ status, message, headers, isSpendCap }: HttpError, names: Variables): ModelFailure {
  const said = `${status}: ${message.slice(0, MESSAGE_LENGTH)}`;
  if (isSpendCap) {
    const detail = `The account has reached its spend cap. Raise it, then renegotiate. (${said})`;
    return { errorClass: 'spend-cap', detail, fatal: true };
  }
  if (status === 401 || status === 403) {
    return { errorClass: 'bad-key', detail: `The API key was refused. Check ${names.key}. (${said})`, fatal: true };
  }
  if (status === 404) {
    const detail = `The model API has no such model or address. Check MUSTER_MODEL and ${names.url}. (${said})`;
    return { errorClass: 'bad-request', detail, fatal: true };
  }
  if (status < 500 && ![408, 409, 429].includes(status)) {
    return { errorClass: 'bad-request', detail: `The model API refused the request. (${said})` };
  }
  return {
    errorClass: status === 429 ? 'rate-limit' : 'unavailable',
    detail: `The model API could not take the request. (${said})`,
    retryable: true,
    retryAfterMs: retryAfterMs(headers),
  };
}

export function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after') ?? '';
  const asked = Number(headers?.get('retry-after-ms')) || Number(value) * 1000 || Date.parse(value) - Date.now();
  return asked > 0 ? Math.ceil(asked) : undefined;
}

/** A name with two addresses, such as localhost, fails with one error for each and no message of its own. */
export function rootOf(error: unknown): string {
  if (error instanceof AggregateError) return rootOf(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? rootOf(error.cause) : error.message.replace(/\.$/, '');
}
