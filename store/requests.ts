import { hashOf } from '../protocol/canonical.ts';
import type { Request } from '../protocol/request.ts';
import type { Database } from './tables.ts';

/** What people have asked of incidents. Temporal forgets ids at continue-as-new; this does not. */
export class Requests {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** False if the id was claimed with another body. Who sends a retry does not matter: the first name stays. */
  async claim(incidentId: string, id: string, request: Request): Promise<boolean> {
    const hash = hashOf({ ...request, by: undefined });
    const stored = await this.#db
      .insertInto('requests')
      .values({ incident_id: incidentId, id, hash, body: JSON.stringify(request) })
      .onConflict((conflict) => conflict.columns(['incident_id', 'id']).doUpdateSet({ id }))
      .returning('hash')
      .executeTakeFirstOrThrow();
    return stored.hash === hash;
  }

  async find(incidentId: string, ids: string[]): Promise<Map<string, Request>> {
    if (ids.length === 0) return new Map();
    const rows = await this.#db
      .selectFrom('requests')
      .select(['id', 'body'])
      .where('incident_id', '=', incidentId)
      .where('id', 'in', ids)
      .execute();
    return new Map(rows.map(({ id, body }) => [id, JSON.parse(body)]));
  }
}
