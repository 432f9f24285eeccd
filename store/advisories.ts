import { sql } from 'kysely';
import {
  type Advisory,
  type AdvisoryStatement,
  type AdvisoryStatus,
  type AdvisoryType,
  advisoryAfter,
  advisoryRefusal,
  standingRefusal,
  statusOfAdvisory,
} from '../protocol/record/advisories.ts';
import type { Draft, Entry } from '../protocol/record/entry.ts';
import { appendWithin, lockRecord } from './append.ts';
import { dialectOf } from './dialect.ts';
import { readBatch } from './entries.ts';
import type { Database } from './tables.ts';

export interface AdvisoryTables {
  /** What each advisory's entries add up to. It is written with them, and saves reading every record for the queue. */
  advisories: { incident_id: string; id: string; state_version: number; stage: string; at: string; body: string };
}

export type StoredAdvisory = Advisory & { incidentId: string; incidentName: string; status: AdvisoryStatus };

export interface AdvisoryWrite {
  /** Writing the same id again has no effect. */
  id: string;
  advisoryId: string;
  stateVersion: number;
  says: { [Type in AdvisoryType]: Pick<Extract<AdvisoryStatement, { type: Type }>, 'type' | 'data'> }[AdvisoryType][];
  /** The entry at which an agent saw the world. Its draft is refused if simulated time has moved since. */
  viewSeq?: number;
}

interface AdvisoryRange {
  incidentId?: string | undefined;
  id?: string;
  /** Only those that a person can still act on, or only the others. */
  open?: boolean | undefined;
  limit: number;
}

class Refused extends Error {}

/** An entry is checked and appended under the record's lock, which a bump takes too. So the two cannot cross. */
export class Advisories {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Null once it is in the record. Otherwise the reason, with nothing written. */
  write(incidentId: string, write: AdvisoryWrite): Promise<string | null> {
    return this.#db
      .transaction()
      .execute((tx) => writeWithin(tx, incidentId, write))
      .then(
        () => null,
        (error: unknown) => {
          if (error instanceof Refused) return error.message;
          throw error;
        },
      );
  }

  async find(incidentId: string, id: string): Promise<StoredAdvisory | undefined> {
    return (await this.list({ incidentId, id, limit: 1 }))[0];
  }

  /** Latest change first. */
  async list({ incidentId, id, open, limit }: AdvisoryRange): Promise<StoredAdvisory[]> {
    const head = sql.raw(dialectOf(this.#db) === 'postgres' ? 'i.head::json' : 'i.head');
    const isOpen = sql<boolean>`(a.stage in ('redrafting', 'held', 'pending') and i.status != 'closed'
      and a.state_version = cast(${head} ->> 'stateVersion' as integer))`;
    const rows = await this.#db
      .selectFrom('advisories as a')
      .innerJoin('incidents as i', 'i.id', 'a.incident_id')
      .select(['a.incident_id', 'a.body', 'i.name', 'i.head'])
      .where((where) => where.and({ 'a.incident_id': incidentId, 'a.id': id }))
      .$if(open !== undefined, (query) => query.where(open ? isOpen : sql<boolean>`not ${isOpen}`))
      .orderBy('a.at', 'desc')
      .orderBy('a.id')
      .limit(limit)
      .execute();
    return rows.map((row) => {
      const advisory: Advisory = JSON.parse(row.body);
      const status = statusOfAdvisory(advisory, JSON.parse(row.head));
      return { ...advisory, incidentId: row.incident_id, incidentName: row.name, status };
    });
  }
}

async function writeWithin(tx: Database, incidentId: string, write: AdvisoryWrite): Promise<void> {
  const { advisoryId, stateVersion, says, viewSeq } = write;
  const { head } = await lockRecord(tx, incidentId);
  if (await readBatch(tx, incidentId, write.id)) return;
  if (viewSeq !== undefined && (await timeMovedAfter(tx, incidentId, viewSeq))) throw new Refused('Time has moved on.');

  const key = { incident_id: incidentId, id: advisoryId };
  const row = await tx
    .selectFrom('advisories')
    .select('body')
    .where((where) => where.and(key))
    .executeTakeFirst();
  const drafts = says.map((said) => ({ ...said, stateVersion, round: head.openRound }) as Draft);
  let advisory: Advisory | undefined = row && JSON.parse(row.body);
  const stale = standingRefusal(advisory, head, write);
  if (stale !== null) throw new Refused(stale);
  // A refusal rolls the append back.
  for (const entry of (await appendWithin(tx, incidentId, {
    id: write.id,
    writer: { role: 'feature' },
    drafts,
  })) as Entry<AdvisoryType>[]) {
    const refusal = advisoryRefusal(advisory, head, entry);
    if (refusal !== null) throw new Refused(refusal);
    advisory = advisoryAfter(advisory, entry);
  }
  if (!advisory) return;
  const columns = { stage: advisory.stage, at: advisory.last.at, body: JSON.stringify(advisory) };
  await tx
    .insertInto('advisories')
    .values({ ...key, state_version: stateVersion, ...columns })
    .onConflict((conflict) => conflict.columns(['incident_id', 'id']).doUpdateSet(columns))
    .execute();
}

async function timeMovedAfter(tx: Database, incidentId: string, seq: number): Promise<boolean> {
  const moved = await tx
    .selectFrom('entries')
    .select('seq')
    .where((where) => where.and({ incident_id: incidentId, type: 'time.advanced' }))
    .where('seq', '>', seq)
    .limit(1)
    .executeTakeFirst();
  return moved !== undefined;
}
