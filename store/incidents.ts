import { EMPTY_TIP, type Tip } from '../protocol/record/chain.ts';
import type { DataOf } from '../protocol/record/entry.ts';
import { statusOf } from '../protocol/record/head.ts';
import { openingBatch } from '../protocol/record/opening.ts';
import type { IncidentBrief } from '../protocol/reducers/incident/state.ts';
import { appendWithin } from './records.ts';
import type { Database } from './tables.ts';

export interface StoredIncident {
  id: string;
  domain: string;
  name: string;
  fingerprint: string;
  brief: IncidentBrief;
  tip: Tip;
  openedAt: string;
  updatedAt: string;
}

export interface NewIncident extends Pick<StoredIncident, 'name' | 'fingerprint' | 'brief'> {
  opening: DataOf<'incident.opened'>;
}

export class Incidents {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Claims the id and writes the first entry. False, with nothing changed, if the id is taken. */
  create({ opening, name, fingerprint, brief }: NewIncident): Promise<boolean> {
    const { seq, hash, head } = EMPTY_TIP;
    const at = new Date().toISOString();
    return this.#db.transaction().execute(async (tx) => {
      const created = await tx
        .insertInto('incidents')
        .values({
          id: opening.incidentId,
          domain: opening.domain,
          name,
          status: statusOf(head),
          fingerprint,
          brief: JSON.stringify(brief),
          seq,
          hash,
          head: JSON.stringify(head),
          opened_at: at,
          updated_at: at,
        })
        .onConflict((conflict) => conflict.doNothing())
        .returning('id')
        .executeTakeFirst();
      if (created) await appendWithin(tx, opening.incidentId, openingBatch(opening));
      return created !== undefined;
    });
  }

  async find(id: string): Promise<StoredIncident | null> {
    const row = await this.#db.selectFrom('incidents').selectAll().where('id', '=', id).executeTakeFirst();
    if (!row) return null;
    return {
      id,
      domain: row.domain,
      name: row.name,
      fingerprint: row.fingerprint,
      brief: JSON.parse(row.brief),
      tip: { seq: row.seq, hash: row.hash, head: JSON.parse(row.head) },
      openedAt: row.opened_at,
      updatedAt: row.updated_at,
    };
  }
}
