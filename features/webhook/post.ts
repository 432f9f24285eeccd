import { createHmac } from 'node:crypto';
import { retryAfterMs, rootOf } from '../../models/http-failure.ts';

export const SECRET_PREFIX = 'whsec_';
export const ANSWER_MS = 15_000;

export interface Answer {
  /** What went wrong, and never any of the answer's body. */
  problem: string | null;
  /** The receiver wants no more deliveries. */
  isGone?: boolean;
  retryAfterMs?: number | undefined;
}

/** As the Standard Webhooks specification says, with one signature for each secret. */
export async function post(
  url: string,
  secrets: string[],
  { id, body }: { id: string; body: string },
): Promise<Answer> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signatures = secrets.map((secret) => {
    const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
    return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
  });
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': signatures.join(' '),
  };
  const overdue = AbortSignal.timeout(ANSWER_MS);
  try {
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal: overdue });
    await response.body?.cancel();
    if (response.ok) return { problem: null };
    const { status } = response;
    return {
      problem: `The receiver answered ${status}.`,
      isGone: status === 410,
      retryAfterMs: retryAfterMs(response.headers),
    };
  } catch (error) {
    if (overdue.aborted) return { problem: `The receiver did not answer within ${ANSWER_MS / 1000} s.` };
    return { problem: `The receiver did not answer: ${rootOf(error)}.` };
  }
}
