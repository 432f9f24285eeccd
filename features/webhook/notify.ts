import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { reportFault } from '../../otel/faults.ts';
import type { Archive } from '../../service/process/archive.ts';
import { StoreUnavailable } from '../../store/outage.ts';
import { isNeedless, webhookFollower } from './events.ts';
import type { StoredDelivery } from './store.ts';
import { outboxOf } from './store.ts';

export const SECRET_PREFIX = 'whsec_';

const SWEEP_MS = 500;
const ANSWER_MS = 5_000;
const DELIVERIES_AT_ONCE = 10;

/** If its server dies, a delivery in flight falls to another after this long. */
const HOLD_MS = 4 * ANSWER_MS;

/** The wait after each failed attempt. One more failure ends it, about a day after the first. */
const WAITS_SECONDS = [1, 5, 30, 120, 600, 1_800, 3_600, 10_800, 21_600, 43_200];

/** Any number of servers may run this on one store. It needs no Temporal, so it goes on through an outage. */
export async function notifyUntil(archive: Archive, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    try {
      const setting = await outboxOf(archive.store).setting();
      if (setting?.url) await archive.store.cursors.catchUp(webhookFollower);
      const due = setting
        ? await outboxOf(archive.store).takeDue(DELIVERIES_AT_ONCE, new Date(Date.now() + HOLD_MS))
        : [];
      await Promise.all(due.map((delivery) => deliver(archive, delivery)));
    } catch (error) {
      if (!(error instanceof StoreUnavailable)) reportFault(error, { key: `webhook/${String(error)}` });
    }
    await sleep(SWEEP_MS, undefined, { signal: stop }).catch(() => {});
  }
}

async function deliver({ store }: Archive, delivery: StoredDelivery): Promise<void> {
  const { url, secret = '' } = (await outboxOf(store).setting()) ?? {};
  if (!url) return outboxOf(store).settle(delivery, { status: 'cancelled', problem: 'The webhook was turned off.' });
  if (await isNeedless(store, delivery))
    return outboxOf(store).settle(delivery, { status: 'cancelled', problem: 'The escalation no longer waits.' });
  const problem = await post(url, secret, delivery);
  const waitSeconds = WAITS_SECONDS[delivery.attempts - 1];
  if (problem === null || waitSeconds === undefined) {
    return outboxOf(store).settle(delivery, { status: problem === null ? 'delivered' : 'failed', problem });
  }
  const due_at = new Date(Date.now() + waitSeconds * 1000).toISOString();
  return outboxOf(store).settle(delivery, { status: 'pending', problem, due_at });
}

/** Signed as the Standard Webhooks specification says. Gives what went wrong, and never any of the answer's body. */
async function post(url: string, secret: string, { id, body }: StoredDelivery): Promise<string | null> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`,
  };
  try {
    const signal = AbortSignal.timeout(ANSWER_MS);
    const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual', signal });
    await response.body?.cancel();
    return response.ok ? null : `The receiver answered ${response.status}.`;
  } catch (error) {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    return `The receiver did not answer: ${cause instanceof Error ? cause.message : cause}`;
  }
}
