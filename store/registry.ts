import type { Kysely } from 'kysely';
import type { RegisteredRow } from './service-tables.ts';
import type { Database } from './tables.ts';

export interface Registered {
  /** Of the request that registered it. */
  id: string;
  name: string;
  url: string;
  addedAt: string;
  addedBy: string;
}

/** Programs that an admin has registered. A removed one keeps its row, which says who removed it. */
export abstract class Registry<Own, Columns> {
  /** Both tables have these columns, and the rest go through `read` and `write`. */
  readonly #db: Kysely<Record<'remote_agents' | 'simulators', RegisteredRow>>;
  readonly #table: 'remote_agents' | 'simulators';

  constructor(db: Database, table: 'remote_agents' | 'simulators') {
    this.#db = db as never;
    this.#table = table;
  }

  protected abstract read(columns: Columns): Own;
  protected abstract write(own: Own): Columns;

  /** In order of name, by code unit, which no database's collation changes. */
  async list(): Promise<(Registered & Own)[]> {
    const rows = await this.#db.selectFrom(this.#table).selectAll().where('removed_at', 'is', null).execute();
    return rows.map((row) => this.#fromRow(row)).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  async named(name: string): Promise<(Registered & Own) | undefined> {
    return (await this.list()).find((registered) => registered.name === name);
  }

  /** Removed or not. */
  async addedAs(id: string): Promise<(Registered & Own) | undefined> {
    const row = await this.#db.selectFrom(this.#table).selectAll().where('id', '=', id).executeTakeFirst();
    return row && this.#fromRow(row);
  }

  /** Does nothing if the id or the name is taken. */
  async add(given: Omit<Registered, 'addedAt'> & Own): Promise<void> {
    const { id, name, url, addedBy } = given;
    await this.#db
      .insertInto(this.#table)
      .values({ ...this.write(given), id, name, url, added_at: new Date().toISOString(), added_by: addedBy })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async remove(name: string, by: string): Promise<(Registered & Own) | undefined> {
    const row = await this.#db
      .updateTable(this.#table)
      .set({ removed_at: new Date().toISOString(), removed_by: by })
      .where('name', '=', name)
      .where('removed_at', 'is', null)
      .returningAll()
      .executeTakeFirst();
    return row && this.#fromRow(row);
  }

  #fromRow(row: RegisteredRow): Registered & Own {
    const { id, name, url, added_at: addedAt, added_by: addedBy } = row;
    return { id, name, url, ...this.read(row as Columns), addedAt, addedBy };
  }
}
