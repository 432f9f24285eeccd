import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { reportFault } from '../otel/faults.ts';
import type { Entry, EntryType } from '../protocol/record/entry.ts';
import { readEntries } from './entries.ts';
import { StoreUnavailable } from './outage.ts';
import type { Database, Tables } from './tables.ts';
import { unsynced } from './unsynced.ts';

const ENTRIES_PER_PAGE = 1_000;
/** Servers' clocks differ, and a change is dated before it is committed. So searches overlap by this much. */
const OVERLAP_MS = 60_000;
/** This often, a search looks at every incident and not just at those that have changed. */
const FULL_SEARCH_MS = 60_000;
/** The cursor under this name has no incident. Holding its row gives a follower one writer at a time, and its `seq` counts rebuilds. */
const LOCK = '';

export interface Page<Memo> {
  incident: Pick<Tables['incidents'], 'id' | 'name' | 'domain' | 'head'>;
  /** Those of whole batches, in order. */
  entries: Entry[];
  afterSeq: number;
  toSeq: number;
  /** What the follower gave for this incident's previous page. */
  memo: Memo | null;
}

/** Keeps tables that are made from the records. It sees each entry once, some time after the append. */
export interface Follower<Memo = unknown> {
  /** Its cursors are stored under this. */
  name: string;
  /** The entries that it wants, if not all. */
  types?: readonly EntryType[];
  /** Nothing in a fork has happened, so a follower is given none unless it asks. */
  followsForks?: true;
  /** Runs in the transaction that moves the cursor, so if it throws, nothing of the page counts. */
  follow(tx: Database, page: Page<Memo>): Promise<Memo>;
  /** Removes all that `follow` has made. */
  forget(tx: Database): Promise<unknown>;
}

/** How far each follower has read each record. */
export class Cursors {
  readonly #db: Database;
  readonly #searches = new Map<string, { rebuilds: number; fullAtMs: number; lastAtMs: number }>();

  constructor(db: Database) {
    this.#db = db;
  }

  /** Call it before reading a follower's tables. If the follower fails, that is reported, and they stay behind. */
  async catchUp(follower: Follower, incidentId?: string): Promise<void> {
    const nowMs = Date.now();
    const rebuilds = await this.#rebuildsOf(follower);
    const last = this.#searches.get(follower.name);
    const recent =
      last?.rebuilds === rebuilds && nowMs - last.fullAtMs < FULL_SEARCH_MS && incidentId === undefined
        ? last
        : undefined;
    const changedSince = recent && new Date(recent.lastAtMs - OVERLAP_MS).toISOString();
    let failed = false;
    for (const incident of await this.#behind(follower, { incidentId, changedSince })) {
      await this.#follow(follower, incident).catch((error: unknown) => {
        if (error instanceof StoreUnavailable) throw error;
        failed = true;
        reportFault(
          new Error(`The follower "${follower.name}" failed on "${incident.id}": ${error}`, { cause: error }),
          {
            key: `follower/${follower.name}/${incident.id}`,
          },
        );
      });
    }
    if (failed) this.#searches.delete(follower.name);
    else if (incidentId === undefined)
      this.#searches.set(follower.name, { rebuilds, fullAtMs: recent?.fullAtMs ?? nowMs, lastAtMs: nowMs });
  }

  /** Makes a follower's tables anew from the records. Gives the number of records. */
  async rebuild(follower: Follower): Promise<number> {
    await this.#db.transaction().execute(async (tx) => {
      const { seq } = await holdCursor(tx, follower, LOCK);
      await tx
        .updateTable('cursors')
        .set({ seq: seq + 1 })
        .where('follower', '=', follower.name)
        .execute();
      await tx.deleteFrom('cursors').where('follower', '=', follower.name).where('incident_id', '!=', LOCK).execute();
      await follower.forget(tx);
    });
    const incidents = await this.#behind(follower, { incidentId: undefined, changedSince: undefined });
    for (const incident of incidents) await this.#follow(follower, incident);
    return incidents.length;
  }

  async #rebuildsOf({ name }: Follower): Promise<number> {
    const lock = await this.#db
      .selectFrom('cursors')
      .select('seq')
      .where((where) => where.and({ follower: name, incident_id: LOCK }))
      .executeTakeFirst();
    return lock?.seq ?? 0;
  }

  #behind(
    { name, followsForks }: Follower,
    { incidentId, changedSince }: { incidentId: string | undefined; changedSince: string | undefined },
  ): Promise<(Page<unknown>['incident'] & { seq: number })[]> {
    return this.#db
      .selectFrom('incidents as i')
      .leftJoin('cursors as c', (join) => join.onRef('c.incident_id', '=', 'i.id').on('c.follower', '=', name))
      .select(['i.id', 'i.name', 'i.domain', 'i.head', 'i.seq'])
      .where((where) => where('c.seq', 'is', null).or('c.seq', '<', where.ref('i.seq')))
      .where((where) => where.and({ 'i.id': incidentId }))
      .$if(!followsForks, (query) => query.where('i.forked_from', 'is', null))
      .$if(changedSince !== undefined, (query) => query.where('i.updated_at', '>=', changedSince ?? ''))
      .execute();
  }

  async #follow(follower: Follower, incident: Page<unknown>['incident'] & { seq: number }): Promise<void> {
    while ((await unsynced(this.#db, (tx) => followPage(tx, follower, incident))) < incident.seq) {
      // SQLite answers without yielding, and other work must not wait for a long catch-up.
      await yieldToOthers();
    }
    await yieldToOthers();
  }
}

/** Gives the cursor's new place. */
async function followPage(
  tx: Database,
  follower: Follower,
  incident: Page<unknown>['incident'] & { seq: number },
): Promise<number> {
  await holdCursor(tx, follower, LOCK);
  const { seq: afterSeq, memo } = await holdCursor(tx, follower, incident.id);
  if (afterSeq >= incident.seq) return afterSeq;
  const wanted = afterSeq + ENTRIES_PER_PAGE;
  const toSeq = wanted < incident.seq ? ((await batchEndFrom(tx, incident.id, wanted)) ?? incident.seq) : incident.seq;
  const entries = await readEntries(tx, incident.id, { afterSeq, toSeq, types: follower.types });
  const kept = await follower.follow(tx, { incident, entries, afterSeq, toSeq, memo: JSON.parse(memo) });
  await tx
    .updateTable('cursors')
    .set({ seq: toSeq, memo: JSON.stringify(kept ?? null) })
    .where((where) => where.and({ follower: follower.name, incident_id: incident.id }))
    .execute();
  return toSeq;
}

function holdCursor(tx: Database, { name }: Follower, incidentId: string): Promise<{ seq: number; memo: string }> {
  return tx
    .insertInto('cursors')
    .values({ follower: name, incident_id: incidentId, seq: 0, memo: 'null' })
    .onConflict((conflict) => conflict.columns(['follower', 'incident_id']).doUpdateSet({ follower: name }))
    .returning(['seq', 'memo'])
    .executeTakeFirstOrThrow();
}

async function batchEndFrom(tx: Database, incidentId: string, seq: number): Promise<number | null> {
  const { end } = await tx
    .selectFrom('batches')
    .select(({ fn }) => fn.min<number | null>('last_seq').as('end'))
    .where('incident_id', '=', incidentId)
    .where('last_seq', '>=', seq)
    .executeTakeFirstOrThrow();
  return end;
}
