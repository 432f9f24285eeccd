/** Metrics use these as labels, and stored attempts hold them. */
export type ModelErrorClass =
  | 'bad-key'
  | 'spend-cap'
  | 'bad-request'
  | 'rate-limit'
  | 'unavailable'
  | 'connection'
  | 'refusal'
  | 'cut-off'
  | 'invalid-output'
  | 'oversized'
  | 'budget'
  | 'aborted';

export interface ModelFailure {
  errorClass: ModelErrorClass;
  detail: string;
  /** The same request may work later. */
  retryable?: boolean;
  /** How long the API asked us to wait. */
  retryAfterMs?: number | undefined;
  /** No request will work until a person acts. */
  fatal?: boolean;
}

export const NO_KEY = 'ANTHROPIC_API_KEY is not set. Set it to a key of the Anthropic API.';

export const ABORTED: ModelFailure = { errorClass: 'aborted', detail: 'The call was aborted.' };
