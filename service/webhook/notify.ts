import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { hashOf } from '../../protocol/canonical.ts';
import type { StoredDelivery } from '../../store/webhook.ts';
import type { Archive } from '../archive.ts';
import { reportFault, StoreUnavailable } from '../faults.ts';
import { needsAttentionSince } from '../viewing/attention.ts';

export const SECRET_PREFIX = 'whsec_';

const SWEEP_MS = 500;
const ANSWER_MS = 5_000;
const DELIVERIES_AT_ONCE = 10;

/** If its server dies, a delivery in flight falls to another after this long. */
const HOLD_MS = 4 * ANSWER_MS;

/** Sweeps overlap by this much, since servers' clocks differ and a change is dated before it is committed. */
const OVERLAP_MS = 60_000;

/** The wait after each failed attempt. One more failure ends it, about a day after the first. */
const WAITS_SECONDS = [1, 5, 30, 120, 600, 1_800, 3_600, 10_800, 21_600, 43_200];

interface Notice {
  type: StoredDelivery['type'];
  timestamp: string;
  data: { incidentId?: string; by?: string };
}

/** Any number of servers may run this on one store. It needs no Temporal, so it goes on through an outage. */
export async function notifyUntil(archive: Archive, stop: AbortSignal): Promise<void> {
  let changedSince = '';
  const owed = new Set<string>();
  while (!stop.aborted) {
    try {
      const setting = await archive.store.webhook.setting();
      if (setting?.url) {
        const sweptTo = new Date(Date.now() - OVERLAP_MS).toISOString();
        await oweEscalations(archive, changedSince, owed);
        changedSince = sweptTo;
      }
      const due = setting
        ? await archive.store.webhook.takeDue(DELIVERIES_AT_ONCE, new Date(Date.now() + HOLD_MS))
        : [];
      await Promise.all(due.map((delivery) => deliver(archive, delivery)));
    } catch (error) {
      if (!(error instanceof StoreUnavailable)) reportFault(error, { key: `webhook/${String(error)}` });
    }
    await sleep(SWEEP_MS, undefined, { signal: stop }).catch(() => {});
  }
}

/** `owed` holds what the last sweep found, and only spares the store from being told again. */
async function oweEscalations(archive: Archive, changedSince: string, owed: Set<string>): Promise<void> {
  const calls = (await needsAttentionSince(archive, changedSince)).map((call) => ({
    key: `${call.incidentId}/${call.escalationId}`,
    call,
  }));
  for (const { key, call } of calls.filter(({ key }) => !owed.has(key))) {
    await owe(archive, key, { type: 'escalation.raised', timestamp: call.raisedAt, data: call });
  }
  owed.clear();
  for (const { key } of calls) owed.add(key);
}

export function owe({ store }: Archive, key: string, notice: Notice): Promise<void> {
  const { type, data } = notice;
  const id = `msg_${hashOf([store.keys.service.publicKey, type, key]).slice(0, 32)}`;
  return store.webhook.owe({
    id,
    type,
    incident_id: data.incidentId ?? null,
    body: JSON.stringify({ ...notice, simulation: true }),
  });
}

async function deliver({ store }: Archive, delivery: StoredDelivery): Promise<void> {
  const { url, secret = '' } = (await store.webhook.setting()) ?? {};
  if (!url) return store.webhook.settle(delivery, { status: 'cancelled', problem: 'The webhook was turned off.' });
  const problem = await post(url, secret, delivery);
  const waitSeconds = WAITS_SECONDS[delivery.attempts - 1];
  if (problem === null || waitSeconds === undefined) {
    return store.webhook.settle(delivery, { status: problem === null ? 'delivered' : 'failed', problem });
  }
  const due_at = new Date(Date.now() + waitSeconds * 1000).toISOString();
  return store.webhook.settle(delivery, { status: 'pending', problem, due_at });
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
