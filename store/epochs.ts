import { randomUUID } from 'node:crypto';
import { FIRST_POSITION } from '../protocol/record/writer.ts';
import type { Database } from './tables.ts';

/** An incident that is open, or owes a request its result. */
export interface Unfinished {
  id: string;
  domain: string;
  agentKinds: string[];
  seq: number;
  epoch: string;
  home: string | null;
  /** Nothing more will happen until a person or new evidence comes. */
  resting: boolean;
}

/** Which workflow may write to each incident. */
export class Epochs {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /**
   * Shuts out every workflow that the incident has had, and gives the new epoch. Null if somebody else has just done so,
   * and the epoch is no longer `from`. An epoch is random, since a restored store would count the same number again.
   */
  async begin(incidentId: string, from: string, home: string): Promise<string | null> {
    const epoch = randomUUID().slice(0, 13);
    const moved = await this.#db
      .updateTable('incidents')
      .set({ epoch, writer_after: null, home, run_id: null, rested_seq: null })
      .where('id', '=', incidentId)
      .where(({ eb, fn, val }) => eb(fn.coalesce('epoch', val(FIRST_POSITION.epoch)), '=', from))
      .returning('id')
      .executeTakeFirst();
    return moved ? epoch : null;
  }

  async markStarted(incidentId: string, epoch: string, runId: string): Promise<void> {
    await this.#db
      .updateTable('incidents')
      .set({ run_id: runId })
      .where((where) => where.and({ id: incidentId, epoch }))
      .execute();
  }

  async markRested(incidentId: string, epoch: string, seq: number): Promise<void> {
    await this.#db
      .updateTable('incidents')
      .set({ rested_seq: seq })
      .where((where) => where.and({ id: incidentId, epoch }))
      .execute();
  }

  /** All of them, or just `only`. */
  async unfinished(only?: string): Promise<Unfinished[]> {
    const owing = this.#db.selectFrom('requests').select('incident_id').where('pending', 'is not', null).distinct();
    const owed = new Set((await owing.execute()).map(({ incident_id }) => incident_id));
    const rows = await this.#db
      .selectFrom('incidents')
      .select(['id', 'domain', 'agent_kinds', 'seq', 'epoch', 'home', 'rested_seq'])
      .where((where) => where('status', 'in', ['negotiating', 'agreed', 'awaiting-human']).or('id', 'in', owing))
      .$if(only !== undefined, (query) => query.where('id', '=', only ?? ''))
      .execute();
    return rows.map(({ agent_kinds, epoch, rested_seq, ...row }) => ({
      ...row,
      agentKinds: JSON.parse(agent_kinds),
      epoch: epoch ?? FIRST_POSITION.epoch,
      resting: rested_seq === row.seq && !owed.has(row.id),
    }));
  }
}
