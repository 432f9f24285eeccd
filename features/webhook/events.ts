import { hashOf } from '../../protocol/canonical.ts';
import type { Head } from '../../protocol/record/head.ts';
import type { Call } from '../../service/shapes/list.ts';
import { callOf } from '../../service/viewing/attention.ts';
import type { Follower } from '../../store/followers.ts';
import { keysIn } from '../../store/store.ts';
import type { Database } from '../../store/tables.ts';
import { outboxOf, type StoredDelivery } from './store.ts';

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
    const calls = entries.flatMap((entry) => (entry.type === 'escalation.raised' ? callOf(incident, entry) : []));
    const open = calls.filter(({ escalationId }) => openEscalations.includes(escalationId));
    if (open.length === 0 || !(await outboxOf({ db: tx }).setting())?.url) return;
    for (const call of open) await oweEscalation(tx, call);
  },
  // What has been sent cannot be taken back, and a delivery that is owed again keeps its id.
  forget: async () => {},
};

export function oweEscalation(db: Database, call: Call): Promise<void> {
  const event = { type: 'escalation.raised', timestamp: call.raisedAt, data: call } as const;
  return owe(db, `${call.incidentId}/${call.escalationId}`, event);
}

/** The same key again has no effect. */
export async function owe(db: Database, key: string, event: WebhookEvent): Promise<void> {
  const { type, data } = event;
  const { service } = await keysIn(db);
  await outboxOf({ db }).owe({
    id: `msg_${hashOf([service.publicKey, type, key]).slice(0, 32)}`,
    type,
    incident_id: data.incidentId ?? null,
    body: JSON.stringify({ ...event, simulation: true }),
  });
}
