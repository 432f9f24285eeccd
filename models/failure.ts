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
  /** It was aborted because its time was up. Unlike any other abort, that is an error. */
  timedOut?: boolean;
}

const ABORTED: ModelFailure = { errorClass: 'aborted', detail: 'The call was aborted.' };

/** The reason to abort a call with when its time is up, as `AbortSignal.timeout` does. */
export function timeIsUp(): DOMException {
  return new DOMException('The time is up.', 'TimeoutError');
}

export function abortedBy({ reason }: AbortSignal): ModelFailure {
  if (reason?.name !== 'TimeoutError') return ABORTED;
  return { errorClass: 'aborted', detail: 'No reply came in time.', timedOut: true };
}

/** The class under which spans and counts have it. `aborted` is then no error. */
export function countedClass({ errorClass, timedOut }: ModelFailure): string {
  return timedOut ? 'timeout' : errorClass;
}

/** The call was turned down, or never got through, so the model gave no answer to weigh. */
export function wasRefused(errorClass: string | null | undefined): boolean {
  const classes = ['bad-key', 'spend-cap', 'bad-request', 'rate-limit', 'unavailable', 'connection', 'refusal'];
  return classes.includes(errorClass ?? '');
}

export function cutOff(reason: string | null, forLength: boolean): ModelFailure {
  const advice = forLength
    ? " Raise MUSTER_MODEL_MAX_TOKENS or the server's context, or lower MUSTER_MODEL_EFFORT."
    : '';
  return { errorClass: 'cut-off', detail: `The reply was cut off (${reason}).${advice}` };
}
