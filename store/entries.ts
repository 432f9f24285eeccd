import type { Tip } from '../protocol/record/chain.ts';
import type { Entry, EntryType } from '../protocol/record/entry.ts';
import { FIRST_POSITION } from '../protocol/record/writer.ts';
import type { Database, Tables } from './tables.ts';

export const TIP_COLUMNS = ['seq', 'hash', 'head', 'epoch', 'writer_after'] as const;

export function tipOf({
  seq,
  hash,
  head,
  epoch,
  writer_after,
}: Pick<Tables['incidents'], (typeof TIP_COLUMNS)[number]>): Tip {
  return { seq, hash, head: JSON.parse(head), writer: { epoch: epoch ?? FIRST_POSITION.epoch, after: writer_after } };
}

export interface EntryRange {
  afterSeq?: number;
  toSeq?: number;
  types?: readonly EntryType[] | undefined;
  limit?: number;
}

export async function readBatch(db: Database, incidentId: string, batchId: string): Promise<Entry[] | null> {
  const batch = await findBatch(db, incidentId, batchId);
  return batch ? readEntries(db, incidentId, batch) : null;
}

export async function findBatch(
  db: Database,
  incidentId: string,
  batchId: string,
): Promise<(EntryRange & { hash: string | null }) | null> {
  const batch = await db
    .selectFrom('batches')
    .select(['first_seq', 'last_seq', 'hash'])
    .where('incident_id', '=', incidentId)
    .where('id', '=', batchId)
    .executeTakeFirst();
  return batch ? { afterSeq: batch.first_seq - 1, toSeq: batch.last_seq, hash: batch.hash } : null;
}

export async function readAnswers(db: Database, incidentId: string, requestIds: string[]): Promise<Map<string, Entry>> {
  if (requestIds.length === 0) return new Map();
  const rows = await db
    .selectFrom('entries')
    .select(['request_id', 'body'])
    .where('incident_id', '=', incidentId)
    .where('request_id', 'in', requestIds)
    .execute();
  return new Map(rows.map((row) => [row.request_id ?? '', JSON.parse(row.body)]));
}

export async function readEntries(db: Database, incidentId: string, range: EntryRange): Promise<Entry[]> {
  const { afterSeq = 0, toSeq, types, limit } = range;
  let query = db.selectFrom('entries').select('body').where('incident_id', '=', incidentId).where('seq', '>', afterSeq);
  if (toSeq !== undefined) query = query.where('seq', '<=', toSeq);
  if (types !== undefined) query = query.where('type', 'in', types);
  if (limit !== undefined) query = query.limit(limit);
  const rows = await query.orderBy('seq').execute();
  return rows.map(({ body }) => JSON.parse(body));
}
