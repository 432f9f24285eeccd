import { hashOf } from '../protocol/canonical.ts';
import { type FeatureRequest, isForIncident, lapseOf, type Request } from '../protocol/request.ts';
import { lockRecord } from './append.ts';
import { readAnswers } from './entries.ts';
import { findPending, settle } from './pending.ts';
import type { Database } from './tables.ts';

/** `pending` is owed a result, whatever becomes of the workflow. `refused` will never have one. */
export type RequestStatus = { status: 'pending' } | { status: 'answered' } | { status: 'refused'; refusal: string };

/** What people have asked of incidents. A workflow only hears of their ids, and may forget them; this does not. */
export class Requests {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /**
   * Stores a request, or finds its first attempt. Null if the id was claimed with another body. Who sends a retry does
   * not matter: the first name stays. A new request is refused, and not stored, if `objection` is given or the record
   * leaves it nothing to act on.
   */
  claim(
    incidentId: string,
    id: string,
    request: Request | FeatureRequest,
    objection: string | null = null,
  ): Promise<RequestStatus | null> {
    const hash = hashOf({ ...request, by: undefined });
    return this.#db.transaction().execute(async (tx) => {
      const { head } = await lockRecord(tx, incidentId);
      const first = await rowOf(tx, incidentId, id);
      if (first && first.hash !== hash) return null;
      const known = first && (await statusOf(tx, incidentId, id, first));
      if (known) return known;

      const waits = isForIncident(request);
      if (waits) {
        const refusal = head.closed ? `Incident "${incidentId}" is closed.` : (objection ?? lapseOf(request, head));
        if (refusal !== null) return { status: 'refused', refusal };
      }
      const pending = waits ? await nextArrival(tx, incidentId) : null;
      await tx
        .insertInto('requests')
        .values({
          incident_id: incidentId,
          id,
          hash,
          body: JSON.stringify(Object.assign({ kind: request.kind }, request)),
          pending,
        })
        .onConflict((conflict) => conflict.columns(['incident_id', 'id']).doUpdateSet({ pending }))
        .execute();
      return { status: 'pending' };
    });
  }

  async status(incidentId: string, id: string): Promise<RequestStatus | null> {
    const row = await rowOf(this.#db, incidentId, id);
    return row ? statusOf(this.#db, incidentId, id, row) : null;
  }

  /** In order of arrival: all that wait for a result, or those among `ids`. */
  pending(incidentId: string, ids?: string[]): Promise<Map<string, Request>> {
    return findPending(this.#db, incidentId, ids);
  }

  /** The ids of the first evidence and controls that wait for a result, in order of arrival. */
  async backlog(incidentId: string, limit: number): Promise<string[]> {
    const rows = await this.#db
      .selectFrom('requests')
      .select('id')
      .where('incident_id', '=', incidentId)
      .where('pending', 'is not', null)
      .where('body', 'not like', '{"kind":"decision"%')
      .orderBy('pending')
      .orderBy('id')
      .limit(limit)
      .execute();
    return rows.map(({ id }) => id);
  }

  /** It does nothing to a request that has had its result. */
  refuse(incidentId: string, id: string, refusal: string): Promise<void> {
    return this.#db.transaction().execute(async (tx) => {
      await lockRecord(tx, incidentId);
      await settle(tx, incidentId, [id], refusal);
    });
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

type Row = { hash: string; pending: number | null; refusal: string | null };

function rowOf(db: Database, incidentId: string, id: string): Promise<Row | undefined> {
  return db
    .selectFrom('requests')
    .select(['hash', 'pending', 'refusal'])
    .where((where) => where.and({ incident_id: incidentId, id }))
    .executeTakeFirst();
}

/** Null for one that was stored and has neither waited nor had a result, as a feature's may be. */
async function statusOf(db: Database, incidentId: string, id: string, row: Row): Promise<RequestStatus | null> {
  if (row.pending !== null) return { status: 'pending' };
  if (row.refusal !== null) return { status: 'refused', refusal: row.refusal };
  return (await readAnswers(db, incidentId, [id])).size > 0 ? { status: 'answered' } : null;
}

async function nextArrival(tx: Database, incidentId: string): Promise<number> {
  const { latest } = await tx
    .selectFrom('requests')
    .select(({ fn }) => fn.max('pending').as('latest'))
    .where('incident_id', '=', incidentId)
    .where('pending', 'is not', null)
    .executeTakeFirstOrThrow();
  return (latest ?? 0) + 1;
}
