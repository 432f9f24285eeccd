import { hashOf } from '../../protocol/canonical.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import type { Head } from '../../protocol/record/head.ts';
import type { Call } from '../../service/shapes/list.ts';
import { callOf } from '../../service/viewing/attention.ts';
import { readEntries } from '../../store/entries.ts';
import type { Follower } from '../../store/followers.ts';
import { keysIn, type Store } from '../../store/store.ts';
import type { Database } from '../../store/tables.ts';
import { outboxOf, type StoredDelivery } from './store.ts';

/** A reminder goes out this long before a deadline, or half way to it if that is later. */
const REMINDER_MS = 5 * 60_000;

interface WebhookEvent {
  type: StoredDelivery['type'];
  timestamp: string;
  data: { incidentId?: string; by?: string };
}

/** Owes the receiver each escalation that still waits for a person. */
export const webhookFollower: Follower<void> = {
  name: 'webhook',
  types: ['escalation.raised'],
  async follow(tx, { incident, entries }) {
    const { openEscalations }: Head = JSON.parse(incident.head);
    const open = entries.filter(
      (entry): entry is Entry<'escalation.raised'> =>
        entry.type === 'escalation.raised' && openEscalations.includes(entry.data.escalationId),
    );
    if (open.length === 0 || !(await outboxOf({ db: tx }).setting())?.url) return;
    const [opened] = await readEntries(tx, incident.id, { afterSeq: 0, toSeq: 1 });
    for (const entry of open) await oweEscalation(tx, callOf(incident, entry, opened));
  },
  // What has been sent cannot be taken back, and a delivery that is owed again keeps its id.
  forget: async () => {},
};

/** With a standing instruction, a reminder is owed too. Gives the deliveries' ids. */
export async function oweEscalation(db: Database, call: Call): Promise<string[]> {
  const key = `${call.incidentId}/${call.escalationId}`;
  const raised = await owe(db, key, { type: 'escalation.raised', timestamp: call.raisedAt, data: call });
  if (!call.unanswered) return [raised];
  const [raisedMs, dueMs] = [Date.parse(call.raisedAt), Date.parse(call.unanswered.at)];
  const timestamp = new Date(dueMs - Math.min(REMINDER_MS, (dueMs - raisedMs) / 2)).toISOString();
  return [raised, await owe(db, key, { type: 'escalation.reminder', timestamp, data: call }, timestamp)];
}

/** Whether this tells of an escalation that no longer waits. */
export async function isNeedless({ incidents }: Store, { type, body }: StoredDelivery): Promise<boolean> {
  if (type === 'test') return false;
  const { incidentId, escalationId }: Call = JSON.parse(body).data;
  const head = (await incidents.find(incidentId))?.tip.head;
  return !head || head.closed || !head.openEscalations.includes(escalationId);
}

/** The same key again has no effect. It is sent at once, or at `dueAt`. Gives the delivery's id. */
export async function owe(db: Database, key: string, event: WebhookEvent, dueAt?: string): Promise<string> {
  const { type, data } = event;
  const { service } = await keysIn(db);
  const id = `msg_${hashOf([service.publicKey, type, key]).slice(0, 32)}`;
  await outboxOf({ db }).owe(
    {
      id,
      type,
      incident_id: data.incidentId ?? null,
      body: JSON.stringify({ ...event, simulation: true }),
    },
    dueAt,
  );
  return id;
}
