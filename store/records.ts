import { OutOfStep } from '../protocol/record/append-errors.ts';
import type { Tip } from '../protocol/record/chain.ts';
import type { Batch, ContentRef, Entry } from '../protocol/record/entry.ts';
import { appendWithin } from './append.ts';
import { type EntryRange, readAnswers, readBatch, readEntries, TIP_COLUMNS, tipOf } from './entries.ts';
import type { Database } from './tables.ts';

const ENTRIES_PER_READ = 1_000;

/** The incidents' records, and the content that waits to enter them. */
export class Records {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The batch's entries as first written. Throws `AppendRefused`, with nothing written, unless the record allows it. */
  append(incidentId: string, batch: Batch): Promise<Entry[]> {
    return this.#db.transaction().execute((tx) => appendWithin(tx, incidentId, batch));
  }

  /** The entries of a batch, or null if it has not been written. */
  written(incidentId: string, batchId: string): Promise<Entry[] | null> {
    return readBatch(this.#db, incidentId, batchId);
  }

  /** A workflow can outlive its incident, when an older store is restored. */
  async requireTip(incidentId: string): Promise<Tip> {
    const row = await this.#db
      .selectFrom('incidents')
      .select(TIP_COLUMNS)
      .where('id', '=', incidentId)
      .executeTakeFirst();
    if (!row) throw new OutOfStep(`The store has no incident "${incidentId}".`);
    return tipOf(row);
  }

  /** In pieces, so that a long record holds nothing else up. */
  async readWhole(incidentId: string): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (;;) {
      const more = await this.read(incidentId, { afterSeq: entries.length, limit: ENTRIES_PER_READ });
      entries.push(...more);
      if (more.length < ENTRIES_PER_READ) return entries;
    }
  }

  read(incidentId: string, range: EntryRange = {}): Promise<Entry[]> {
    return readEntries(this.#db, incidentId, range);
  }

  /** The entries that are the results of these requests, by request id. */
  answers(incidentId: string, requestIds: string[]): Promise<Map<string, Entry>> {
    return readAnswers(this.#db, incidentId, requestIds);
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
