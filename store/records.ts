import { chain, endsRound, isRefused, type Tip } from '../protocol/record/chain.ts';
import {
  type Batch,
  type ContentRef,
  type Entry,
  type EntryType,
  requestAnsweredBy,
} from '../protocol/record/entry.ts';
import { statusOf } from '../protocol/record/head.ts';
import { awaitJudgeWithin } from './evaluation/backlog.ts';
import { measureWithin } from './measure.ts';
import { rememberWithin } from './memory/rows.ts';
import type { Database } from './tables.ts';

/** Keeps a statement's parameters under the limits of both databases. */
const ROWS_PER_INSERT = 500;

interface EntryRange {
  afterSeq?: number;
  toSeq?: number;
  types?: readonly EntryType[];
  limit?: number;
}

/** The incidents' records, and the content that waits to enter them. */
export class Records {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The batch's entries as first written, or null if it comes from a round that has ended. */
  append(incidentId: string, batch: Batch): Promise<Entry[] | null> {
    return this.#db.transaction().execute((tx) => appendWithin(tx, incidentId, batch));
  }

  /** The entries of a batch, or null if it has not been written. */
  written(incidentId: string, batchId: string): Promise<Entry[] | null> {
    return readBatch(this.#db, incidentId, batchId);
  }

  read(incidentId: string, range: EntryRange = {}): Promise<Entry[]> {
    return readEntries(this.#db, incidentId, range);
  }

  /** The entries that are the results of these requests, by request id. */
  async answers(incidentId: string, requestIds: string[]): Promise<Map<string, Entry>> {
    if (requestIds.length === 0) return new Map();
    const rows = await this.#db
      .selectFrom('entries')
      .select(['request_id', 'body'])
      .where('incident_id', '=', incidentId)
      .where('request_id', 'in', requestIds)
      .execute();
    return new Map(rows.map((row) => [row.request_id ?? '', JSON.parse(row.body)]));
  }

  async keep(incidentId: string, content: ReadonlyMap<ContentRef, object>): Promise<void> {
    if (content.size === 0) return;
    await this.#db
      .insertInto('content')
      .values([...content].map(([ref, value]) => ({ incident_id: incidentId, ref, body: JSON.stringify(value) })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** Starting with a write takes the write lock in SQLite and the row's lock in PostgreSQL, so appends queue in both. */
export async function lockRecord(tx: Database, incidentId: string): Promise<Tip> {
  const row = await tx
    .updateTable('incidents')
    .set((column) => ({ seq: column.ref('seq') }))
    .where('id', '=', incidentId)
    .returning(['seq', 'hash', 'head'])
    .executeTakeFirstOrThrow();
  return { ...row, head: JSON.parse(row.head) };
}

export async function appendWithin(tx: Database, incidentId: string, batch: Batch): Promise<Entry[] | null> {
  const from = await lockRecord(tx, incidentId);
  const first = await readBatch(tx, incidentId, batch.id);
  if (first) return first;
  if (isRefused(from, batch)) return null;

  const at = new Date().toISOString();
  const roundEntries = endsRound(batch) ? await readLatestRound(tx, incidentId) : [];
  const { tip, entries } = chain(from, batch, { at, content: await takeContent(tx, incidentId, batch), roundEntries });
  const rows = entries.map((entry) => ({
    incident_id: incidentId,
    seq: entry.seq,
    type: entry.type,
    request_id: requestAnsweredBy(entry),
    body: JSON.stringify(entry),
  }));
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
    await tx
      .insertInto('entries')
      .values(rows.slice(start, start + ROWS_PER_INSERT))
      .execute();
  }
  await tx
    .insertInto('batches')
    .values({ incident_id: incidentId, id: batch.id, first_seq: from.seq + 1, last_seq: tip.seq })
    .execute();
  const incident = await tx
    .updateTable('incidents')
    .set({ seq: tip.seq, hash: tip.hash, head: JSON.stringify(tip.head), status: statusOf(tip.head), updated_at: at })
    .where('id', '=', incidentId)
    .returning(['id', 'name', 'domain'])
    .executeTakeFirstOrThrow();
  await rememberWithin(tx, incident, entries);
  await awaitJudgeWithin(tx, incidentId, entries);
  await measureWithin(tx, incidentId, { from, to: tip, entries, at });
  return entries;
}

async function takeContent(tx: Database, incidentId: string, batch: Batch): Promise<Map<ContentRef, object>> {
  if (batch.drafts.every((draft) => draft.content === undefined)) return new Map();
  const refs = batch.drafts.flatMap((draft) => draft.content ?? []);
  const closes = batch.drafts.some((draft) => draft.type === 'incident.closed');
  const rows = await tx
    .deleteFrom('content')
    .where('incident_id', '=', incidentId)
    // Closing also clears what was kept for verdicts that a bump overtook.
    .$if(!closes, (query) => query.where('ref', 'in', refs))
    .returning(['ref', 'body'])
    .execute();
  return new Map(rows.map(({ ref, body }) => [ref, JSON.parse(body)]));
}

export async function readBatch(db: Database, incidentId: string, batchId: string): Promise<Entry[] | null> {
  const batch = await db
    .selectFrom('batches')
    .select(['first_seq', 'last_seq'])
    .where('incident_id', '=', incidentId)
    .where('id', '=', batchId)
    .executeTakeFirst();
  return batch ? readEntries(db, incidentId, { afterSeq: batch.first_seq - 1, toSeq: batch.last_seq }) : null;
}

async function readLatestRound(db: Database, incidentId: string): Promise<Entry[]> {
  const start = await db
    .selectFrom('entries')
    .select((column) => column.fn.max('seq').as('seq'))
    .where('incident_id', '=', incidentId)
    .where('type', '=', 'round.started')
    .executeTakeFirst();
  return readEntries(db, incidentId, { afterSeq: start?.seq ?? 0 });
}

async function readEntries(db: Database, incidentId: string, range: EntryRange): Promise<Entry[]> {
  const { afterSeq = 0, toSeq, types, limit } = range;
  let query = db.selectFrom('entries').select('body').where('incident_id', '=', incidentId).where('seq', '>', afterSeq);
  if (toSeq !== undefined) query = query.where('seq', '<=', toSeq);
  if (types !== undefined) query = query.where('type', 'in', types);
  if (limit !== undefined) query = query.limit(limit);
  const rows = await query.orderBy('seq').execute();
  return rows.map(({ body }) => JSON.parse(body));
}
