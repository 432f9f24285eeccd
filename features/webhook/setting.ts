import { randomBytes } from 'node:crypto';
import { Refusal } from '../../protocol/refusal.ts';
import { claimWrite } from '../../service/incidents/claim.ts';
import type { Archive } from '../../service/process/archive.ts';
import { openCalls } from '../../service/viewing/attention.ts';
import { audit } from '../../store/audit.ts';
import { owe, oweEscalation } from './events.ts';
import { SECRET_PREFIX } from './post.ts';
import type { Webhook, WebhookBody } from './shapes.ts';
import { outboxOf } from './store.ts';

const DELIVERIES_SHOWN = 50;

export async function describeWebhook({ store }: Archive): Promise<Webhook> {
  const setting = await outboxOf(store).setting();
  const { url = null, setBy = null, setAt = null, goneAt = null, pausedUntil = null } = setting ?? {};
  const nextOf = (dueAt: string): string | null => {
    if (!url || goneAt) return null;
    return pausedUntil && pausedUntil > dueAt ? pausedUntil : dueAt;
  };
  const deliveries = (await outboxOf(store).latest(DELIVERIES_SHOWN)).map((row) => ({
    id: row.id,
    type: row.type,
    incidentId: row.incident_id,
    status: row.status,
    attempts: row.attempts,
    createdAt: row.created_at,
    nextAttemptAt: row.status === 'pending' ? nextOf(row.due_at) : null,
    problem: row.problem,
  }));
  return { url, secret: null, setBy, setAt, goneAt, oldSecretUntil: setting?.retired[0]?.until ?? null, deliveries };
}

/** Each new setting has a new secret. */
export async function setWebhook(archive: Archive, body: WebhookBody, by: string): Promise<Webhook> {
  const { id, url } = body;
  if (url !== null && (new URL(url).username || new URL(url).password)) {
    throw new Refusal('invalid', 'url: take out the user name and password. The receiver can check the signature.');
  }
  const memo = { secret: `${SECRET_PREFIX}${randomBytes(32).toString('base64')}`, setBy: by };
  const first = await claimWrite(archive, { kind: 'webhook', id, body, by, memo });
  const outbox = outboxOf(archive.store);
  const isNew = await outbox.set({ url: url && new URL(url).href, ...first.memo, setAt: first.at });
  // An address's path is often its secret.
  await audit(archive.store.db, { action: 'webhook.set', by, subject: url ? new URL(url).origin : 'off', once: id });
  if (isNew) await (url ? outbox.retryNow() : outbox.cancelTests());
  // The follower may have passed these while there was no address, or their deliveries may have been given up.
  for (const call of url ? await openCalls(archive) : [])
    await outbox.revive(await oweEscalation(archive.store.db, call));
  return { ...(await describeWebhook(archive)), secret: url && first.memo.secret };
}

export async function testWebhook(archive: Archive, id: string, by: string): Promise<void> {
  const setting = await outboxOf(archive.store).setting();
  if (!setting?.url) throw new Refusal('conflict', 'Give the webhook an address first.');
  if (setting.goneAt) throw new Refusal('conflict', 'The receiver answered 410 Gone. Set the address again first.');
  await owe(archive.store.db, id, { type: 'test', timestamp: new Date().toISOString(), data: { by } });
}
