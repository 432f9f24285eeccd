import { hashOf } from '../protocol/canonical.ts';
import type { Database } from './tables.ts';

export interface Write<Memo> {
  kind: string;
  id: string;
  body: unknown;
  by: string;
  /** What a retry must know of the first attempt. */
  memo: Memo;
}

/** Who made each write that belongs to no one incident, under the client's id for it. */
export class Writes {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** The first attempt's memo and time, or null if the id was claimed with another body. */
  async claim<Memo>({ kind, id, body, by, memo }: Write<Memo>): Promise<{ memo: Memo; at: string } | null> {
    const hash = hashOf(body);
    const stored = await this.#db
      .insertInto('writes')
      .values({ kind, id, hash, made_by: by, at: new Date().toISOString(), memo: JSON.stringify(memo) })
      .onConflict((conflict) => conflict.columns(['kind', 'id']).doUpdateSet({ id }))
      .returning(['hash', 'memo', 'at'])
      .executeTakeFirstOrThrow();
    return stored.hash === hash ? { memo: JSON.parse(stored.memo), at: stored.at } : null;
  }
}
