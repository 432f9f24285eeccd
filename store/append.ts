import { hashOf } from '../protocol/canonical.ts';
import { OutOfStep } from '../protocol/record/append-errors.ts';
import { chain, needsRound, type Tip } from '../protocol/record/chain.ts';
import { type Batch, type ContentRef, type Entry, requestAnsweredBy } from '../protocol/record/entry.ts';
import { checkEntries, checkRepeat, checkWriter, requestIdsIn } from '../protocol/record/guard.ts';
import { statusOf } from '../protocol/record/head.ts';
import { findBatch, readAnswers, readEntries, TIP_COLUMNS, tipOf } from './entries.ts';
import { findPending, settleWithin } from './pending.ts';
import type { Database } from './tables.ts';

/** Keeps a statement's parameters under the limits of both databases. */
const ROWS_PER_INSERT = 500;

/** Starting with a write takes the write lock in SQLite and the row's lock in PostgreSQL, so appends queue in both. */
export async function lockRecord(tx: Database, incidentId: string): Promise<Tip> {
  const row = await tx
    .updateTable('incidents')
    .set((column) => ({ seq: column.ref('seq') }))
    .where('id', '=', incidentId)
    .returning(TIP_COLUMNS)
    .executeTakeFirst();
  if (!row) throw new OutOfStep(`The store has no incident "${incidentId}".`);
  return tipOf(row);
}

export async function appendWithin(tx: Database, incidentId: string, batch: Batch): Promise<Entry[]> {
  const from = await lockRecord(tx, incidentId);
  const first = await findBatch(tx, incidentId, batch.id);
  if (first) {
    checkRepeat(batch, first.hash);
    return readEntries(tx, incidentId, first);
  }
  checkWriter(from, batch.writer);

  const at = new Date().toISOString();
  const roundEntries = needsRound(batch) ? await readLatestRound(tx, incidentId) : [];
  const { tip, entries } = chain(from, batch, { at, content: await takeContent(tx, incidentId, batch), roundEntries });
  const requestIds = requestIdsIn(entries);
  const decides = entries.some(({ type }) => type === 'escalation.decided');
  checkEntries(from, batch.writer, entries, {
    incidentId,
    roundEntries,
    raised: decides ? await readOpenEscalations(tx, incidentId, from) : [],
    pending: await findPending(tx, incidentId, requestIds),
    answered: new Set((await readAnswers(tx, incidentId, requestIds)).keys()),
  });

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
    .values({ incident_id: incidentId, id: batch.id, first_seq: from.seq + 1, last_seq: tip.seq, hash: hashOf(batch) })
    .execute();
  await tx
    .updateTable('incidents')
    .set({
      seq: tip.seq,
      hash: tip.hash,
      head: JSON.stringify(tip.head),
      status: statusOf(tip.head),
      updated_at: at,
      writer_after: tip.writer.after,
    })
    .where('id', '=', incidentId)
    .execute();
  await settleWithin(tx, incidentId, entries, tip.head);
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

async function readOpenEscalations(db: Database, incidentId: string, { head }: Tip): Promise<Entry[]> {
  const raised = await readEntries(db, incidentId, { types: ['escalation.raised'] });
  return raised.filter(({ data }) => 'escalationId' in data && head.openEscalations.includes(data.escalationId));
}

async function readLatestRound(db: Database, incidentId: string): Promise<Entry[]> {
  const start = await db
    .selectFrom('entries')
    .select((column) => column.fn.max('seq').as('seq'))
    .where('incident_id', '=', incidentId)
    .where('type', '=', 'round.started')
    .executeTakeFirst();
  return readEntries(db, incidentId, { afterSeq: (start?.seq ?? 1) - 1 });
}
