import type { Database } from '../../../store/tables.ts';

/** What a model answered, under a hash of all that it was asked, so that no question is paid for twice. */
export class PaidCalls {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async find<Call>(key: string): Promise<Call | null> {
    const row = await this.#db.selectFrom('paid_calls').select('body').where('key', '=', key).executeTakeFirst();
    return row ? JSON.parse(row.body) : null;
  }

  async keep(key: string, call: unknown): Promise<void> {
    await this.#db
      .insertInto('paid_calls')
      .values({ key, body: JSON.stringify(call) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
