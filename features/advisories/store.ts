import { sql } from 'kysely';
import type { Draft, Entry } from '../../protocol/record/entry.ts';
import type { Head } from '../../protocol/record/head.ts';
import { appendWithin, lockRecord } from '../../store/append.ts';
import { dialectOf } from '../../store/dialect.ts';
import { readBatch, readEntries } from '../../store/entries.ts';
import type { Cursors } from '../../store/followers.ts';
import type { Store } from '../../store/store.ts';
import type { Database } from '../../store/tables.ts';
import {
  type Advisory,
  type AdvisoryStatement,
  type AdvisoryStatus,
  type AdvisoryType,
  advisoryAfter,
  advisoryRefusal,
  standingRefusal,
  statusOfAdvisory,
} from './advisory.ts';
import { ADVISORY_TYPES, advisoriesFollower, readAdvisory } from './follower.ts';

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
class Advisories {
  readonly #db: Database;
  readonly #cursors: Cursors;

  constructor(db: Database, cursors: Cursors) {
    this.#db = db;
    this.#cursors = cursors;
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

  /** From the record itself, so that drafting and approving never wait for the follower. */
  async find(incidentId: string, id: string): Promise<StoredAdvisory | undefined> {
    const advisory = await readAdvisory(this.#db, incidentId, id);
    const row = await this.#db
      .selectFrom('incidents')
      .select(['name', 'head'])
      .where('id', '=', incidentId)
      .executeTakeFirst();
    return advisory && row && withStatus(advisory, { ...row, incident_id: incidentId });
  }

  /** Latest change first. */
  async list({ incidentId, id, open, limit }: AdvisoryRange): Promise<StoredAdvisory[]> {
    await this.#cursors.catchUp(advisoriesFollower, incidentId);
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
    return rows.map((row) => withStatus(JSON.parse(row.body), row));
  }

  /** The same for one incident as it stood at an entry, at which `head` was its head. */
  async listAt(incidentId: string, seq: number, head: Head, { open, limit }: AdvisoryRange): Promise<StoredAdvisory[]> {
    const entries = await readEntries(this.#db, incidentId, { toSeq: seq, types: ADVISORY_TYPES });
    const byId = new Map<string, Advisory>();
    for (const entry of entries as Entry<AdvisoryType>[]) {
      byId.set(entry.data.advisoryId, advisoryAfter(byId.get(entry.data.advisoryId), entry));
    }
    const { name } = await this.#db
      .selectFrom('incidents')
      .select('name')
      .where('id', '=', incidentId)
      .executeTakeFirstOrThrow();
    return [...byId.values()]
      .map((advisory) => ({ ...advisory, incidentId, incidentName: name, status: statusOfAdvisory(advisory, head) }))
      .filter(({ status }) => open === undefined || open === ['redrafting', 'held', 'pending'].includes(status))
      .sort((a, b) => b.last.seq - a.last.seq)
      .slice(0, limit);
  }
}

export function advisoriesOf({ db, cursors }: Store): Advisories {
  return new Advisories(db, cursors);
}

function withStatus(advisory: Advisory, incident: { incident_id: string; name: string; head: string }): StoredAdvisory {
  const status = statusOfAdvisory(advisory, JSON.parse(incident.head));
  return { ...advisory, incidentId: incident.incident_id, incidentName: incident.name, status };
}

async function writeWithin(tx: Database, incidentId: string, write: AdvisoryWrite): Promise<void> {
  const { advisoryId, stateVersion, says, viewSeq } = write;
  const { head } = await lockRecord(tx, incidentId);
  if (await readBatch(tx, incidentId, write.id)) return;
  if (viewSeq !== undefined && (await timeMovedAfter(tx, incidentId, viewSeq))) throw new Refused('Time has moved on.');

  const drafts = says.map((said) => ({ ...said, stateVersion, round: head.openRound }) as Draft);
  let advisory = await readAdvisory(tx, incidentId, advisoryId);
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
