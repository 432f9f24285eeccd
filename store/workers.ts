import type { Database } from './tables.ts';

/** A worker that has not shown a sign of life for this long is taken for gone. */
const ALIVE_MS = 12_000;
const FORGET_MS = 3_600_000;

/** What a process can do for an incident. */
export interface Abilities {
  /** The version of each domain, by its id. */
  domains: Record<string, string>;
  agentKinds: string[];
}

export interface WorkerRow {
  /** The cluster and the task queue that it polls. */
  home: string;
  abilities: Abilities;
}

/** The workers that can reach both this store and their Temporal. */
export class Workers {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async showLife(id: string, { home, abilities }: WorkerRow): Promise<void> {
    const seen_at = new Date().toISOString();
    await this.#db
      .insertInto('workers')
      .values({ id, home, abilities: JSON.stringify(abilities), seen_at })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ seen_at }))
      .execute();
  }

  /** It also forgets those that were killed long ago. */
  async leave(id: string): Promise<void> {
    const longAgo = new Date(Date.now() - FORGET_MS).toISOString();
    await this.#db
      .deleteFrom('workers')
      .where((where) => where('id', '=', id).or('seen_at', '<', longAgo))
      .execute();
  }

  async alive(): Promise<WorkerRow[]> {
    const rows = await this.#db
      .selectFrom('workers')
      .select(['home', 'abilities'])
      .where('seen_at', '>', new Date(Date.now() - ALIVE_MS).toISOString())
      .orderBy('id')
      .execute();
    return rows.map(({ home, abilities }) => ({ home, abilities: JSON.parse(abilities) }));
  }
}
