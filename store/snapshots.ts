import type { Database } from './tables.ts';

export interface StoredSnapshot {
  seq: number;
  /** A situation without its setting, as JSON. */
  body: string;
}

/** Situations at every few hundredth entry. Each is of one version of a simulator, since another builds another world. */
export class Snapshots {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The latest at or before `toSeq`: of that version or, without one, of any. */
  find(incidentId: string, toSeq: number, domainVersion?: string): Promise<StoredSnapshot | undefined> {
    return this.#db
      .selectFrom('snapshots')
      .select(['seq', 'body'])
      .where((where) => where.and({ incident_id: incidentId, domain_version: domainVersion }))
      .where('domain_version', 'is not', null)
      .where('seq', '<=', toSeq)
      .orderBy('seq', 'desc')
      .limit(1)
      .executeTakeFirst();
  }

  async save(incidentId: string, domainVersion: string, { seq, body }: StoredSnapshot): Promise<void> {
    const made = { domain_version: domainVersion, body };
    await this.#db
      .insertInto('snapshots')
      .values({ incident_id: incidentId, seq, ...made })
      .onConflict((conflict) =>
        conflict
          .columns(['incident_id', 'seq'])
          .doUpdateSet(made)
          .where('snapshots.domain_version', 'is distinct from', domainVersion),
      )
      .execute();
  }
}
