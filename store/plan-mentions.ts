import type { Entry } from '../protocol/record/entry.ts';
import type { Records } from './records.ts';
import type { Database } from './tables.ts';

const ENTRIES_PER_PASS = 500;

interface PlanMention {
  planHash: string;
  incidentId: string;
  seq: number;
}

/** Where each plan hash first appears. It catches up when it is searched, so that appending pays nothing for it. */
export class PlanMentions {
  readonly #db: Database;
  readonly #records: Records;

  constructor(db: Database, records: Records) {
    this.#db = db;
    this.#records = records;
  }

  /** `prefix` is lower-case hex. */
  async startingWith(prefix: string, limit: number): Promise<PlanMention[]> {
    const behind = await this.#db
      .selectFrom('incidents')
      .select(['id', 'seq', 'indexed_seq'])
      .whereRef('indexed_seq', '<', 'seq')
      .execute();
    for (const { id, seq, indexed_seq } of behind) {
      for (let from = indexed_seq; from < seq; from += ENTRIES_PER_PASS) {
        await this.#index(id, from, Math.min(seq, from + ENTRIES_PER_PASS));
        // SQLite answers without yielding, and other requests must not wait for a long catch-up.
        await new Promise(setImmediate);
      }
    }
    return this.#db
      .selectFrom('plan_mentions')
      .select(['plan_hash as planHash', 'incident_id as incidentId', 'seq'])
      .where('plan_hash', '>=', prefix)
      .where('plan_hash', '<', `${prefix}g`)
      .limit(limit)
      .execute();
  }

  async #index(incidentId: string, afterSeq: number, toSeq: number): Promise<void> {
    const types = ['message', 'escalation.raised', 'plan.committed'] as const;
    const entries = await this.#records.read(incidentId, { afterSeq, toSeq, types });
    const rows = entries.flatMap((entry) =>
      hashesIn(entry).map((hash) => ({ plan_hash: hash, incident_id: incidentId, seq: entry.seq })),
    );
    await this.#db.transaction().execute(async (tx) => {
      await tx.updateTable('incidents').set({ indexed_seq: toSeq }).where('id', '=', incidentId).execute();
      if (rows.length === 0) return;
      await tx
        .insertInto('plan_mentions')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    });
  }
}

function hashesIn(entry: Entry): string[] {
  if (entry.type === 'escalation.raised') return entry.data.options.flatMap(({ planHash }) => planHash ?? []);
  if (entry.type === 'plan.committed') return [entry.data.planHash];
  return entry.type === 'message' && entry.data.envelope.planHash ? [entry.data.envelope.planHash] : [];
}
