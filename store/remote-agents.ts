import type { Database, Tables } from './tables.ts';

export interface StoredRemoteAgent {
  /** Of the request that registered it. */
  id: string;
  name: string;
  url: string;
  endpoint: string;
  publicKey: string;
  description: string;
  skills: string[];
  addedAt: string;
  addedBy: string;
}

/** The agents that an admin has registered. A removed one keeps its row, which says who removed it. */
export class RemoteAgents {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** In order of name, by code unit, which no database's collation changes. */
  async list(): Promise<StoredRemoteAgent[]> {
    const rows = await this.#db.selectFrom('remote_agents').selectAll().where('removed_at', 'is', null).execute();
    return rows.map(fromRow).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Removed or not. */
  async addedAs(id: string): Promise<StoredRemoteAgent | undefined> {
    const row = await this.#db.selectFrom('remote_agents').selectAll().where('id', '=', id).executeTakeFirst();
    return row && fromRow(row);
  }

  /** Does nothing if the id or the name is taken. */
  async add({ publicKey, skills, addedBy, ...same }: Omit<StoredRemoteAgent, 'addedAt'>): Promise<void> {
    const added = { added_at: new Date().toISOString(), added_by: addedBy, removed_at: null, removed_by: null };
    await this.#db
      .insertInto('remote_agents')
      .values({ ...same, public_key: publicKey, skills: JSON.stringify(skills), ...added })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async remove(name: string, by: string): Promise<StoredRemoteAgent | undefined> {
    const row = await this.#db
      .updateTable('remote_agents')
      .set({ removed_at: new Date().toISOString(), removed_by: by })
      .where('name', '=', name)
      .where('removed_at', 'is', null)
      .returningAll()
      .executeTakeFirst();
    return row && fromRow(row);
  }
}

function fromRow(row: Tables['remote_agents']): StoredRemoteAgent {
  const { id, name, url, endpoint, description, public_key: publicKey, added_at: addedAt, added_by: addedBy } = row;
  return { id, name, url, endpoint, publicKey, description, skills: JSON.parse(row.skills), addedAt, addedBy };
}
