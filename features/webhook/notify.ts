import { setTimeout as sleep } from 'node:timers/promises';
import { reportFault } from '../../otel/faults.ts';
import type { Archive } from '../../service/process/archive.ts';
import { StoreUnavailable } from '../../store/outage.ts';
import { isNeedless, webhookFollower } from './events.ts';
import { ANSWER_MS, post } from './post.ts';
import { outboxOf, type StoredDelivery, type StoredSetting } from './store.ts';

const SWEEP_MS = 500;
const DELIVERIES_AT_ONCE = 10;

/** If its server dies, a delivery in flight falls to another after this long. */
const HOLD_MS = 2 * ANSWER_MS;

/** The wait after each failed attempt. One more failure ends it, about a day after the first. */
const WAITS_SECONDS = [1, 5, 30, 120, 600, 1_800, 3_600, 10_800, 21_600, 43_200];
/** Each wait is longer by up to this share, so that deliveries that failed together do not return together. */
const JITTER = 0.1;
const LONGEST_PAUSE_MS = 12 * 3_600_000;

/** Any number of servers may run this on one store. It needs no Temporal, so it goes on through an outage. */
export async function notifyUntil(archive: Archive, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    try {
      await sendDue(archive);
    } catch (error) {
      if (!(error instanceof StoreUnavailable)) reportFault(error, { key: `webhook/${String(error)}` });
    }
    await sleep(SWEEP_MS, undefined, { signal: stop }).catch(() => {});
  }
}

/** While the webhook is off, gone or paused, what is owed stays owed and uses up no attempt. */
async function sendDue(archive: Archive): Promise<void> {
  const outbox = outboxOf(archive.store);
  if (!(await outbox.setting())?.url) return;
  await archive.store.cursors.catchUp(webhookFollower);
  const setting = await outbox.setting();
  if (!setting?.url || setting.goneAt || (setting.pausedUntil ?? '') > new Date().toISOString()) return;
  const { url } = setting;
  const due = await outbox.takeDue(DELIVERIES_AT_ONCE, new Date(Date.now() + HOLD_MS));
  await Promise.all(due.map((delivery) => deliver(archive, { ...setting, url }, delivery)));
}

async function deliver(
  { store, settings }: Archive,
  setting: StoredSetting & { url: string },
  delivery: StoredDelivery,
): Promise<void> {
  const outbox = outboxOf(store);
  if (await isNeedless(store, delivery))
    return outbox.settle(delivery, { status: 'cancelled', problem: 'The escalation no longer waits.' });
  const secrets = [setting, ...setting.retired].map(({ secret }) => secret);
  const message = { id: delivery.id, body: withLink(delivery, settings.publicUrl) };
  const { problem, isGone, retryAfterMs = 0 } = await post(setting.url, secrets, message);
  const after = (ms: number): string => new Date(Date.now() + ms).toISOString();
  if (isGone) await outbox.holdBack(setting, { gone_at: after(0) });
  const pauseMs = Math.min(retryAfterMs, LONGEST_PAUSE_MS);
  if (pauseMs > 0) await outbox.holdBack(setting, { paused_until: after(pauseMs) });

  const waitSeconds = WAITS_SECONDS[delivery.attempts - 1];
  if (problem === null) return outbox.settle(delivery, { status: 'delivered', problem });
  if (isGone || waitSeconds === undefined) return outbox.settle(delivery, { status: 'failed', problem });
  const due_at = after(waitSeconds * 1000 * (1 + JITTER * Math.random()));
  return outbox.settle(delivery, { status: 'pending', problem, due_at });
}

/** The link is made as it is sent, since the address may have changed since the delivery was owed. */
function withLink({ body, incident_id: id }: StoredDelivery, publicUrl: URL | undefined): string {
  if (!publicUrl || id === null) return body;
  const event = JSON.parse(body);
  const url = new URL(`incident?${new URLSearchParams({ id, tab: 'decision' })}`, publicUrl).href;
  return JSON.stringify({ ...event, data: { ...event.data, url } });
}
