import type { Entry } from '../protocol/record/entry.ts';
import type { Cursors, Follower } from './followers.ts';
import type { Database } from './tables.ts';

export const planMentionsFollower: Follower<void> = {
  name: 'plan-mentions',
  types: ['message', 'escalation.raised', 'plan.committed'],
  followsForks: true,
  async follow(tx, { incident, entries }) {
    const rows = entries.flatMap((entry) =>
      hashesIn(entry).map((hash) => ({ plan_hash: hash, incident_id: incident.id, seq: entry.seq })),
    );
    if (rows.length === 0) return;
    await tx
      .insertInto('plan_mentions')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  },
  forget: (tx) => tx.deleteFrom('plan_mentions').execute(),
};

interface PlanMention {
  planHash: string;
  incidentId: string;
  seq: number;
}

/** Where each plan hash first appears. */
export class PlanMentions {
  readonly #db: Database;
  readonly #cursors: Cursors;

  constructor(db: Database, cursors: Cursors) {
    this.#db = db;
    this.#cursors = cursors;
  }

  /** `prefix` is lower-case hex. */
  async startingWith(prefix: string, limit: number): Promise<PlanMention[]> {
    await this.#cursors.catchUp(planMentionsFollower);
    return this.#db
      .selectFrom('plan_mentions')
      .select(['plan_hash as planHash', 'incident_id as incidentId', 'seq'])
      .where('plan_hash', '>=', prefix)
      .where('plan_hash', '<', `${prefix}g`)
      .limit(limit)
      .execute();
  }
}

function hashesIn(entry: Entry): string[] {
  if (entry.type === 'escalation.raised') return entry.data.options.flatMap(({ planHash }) => planHash ?? []);
  if (entry.type === 'plan.committed') return [entry.data.planHash];
  return entry.type === 'message' && entry.data.envelope.planHash ? [entry.data.envelope.planHash] : [];
}
