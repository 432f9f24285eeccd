import type { Memory } from '../protocol/recall.ts';
import type { TurnKey } from './steps.ts';
import type { Database } from './tables.ts';

/** What each turn recalled, so that every step and attempt of it, and its judge, sees the same. */
export class Recalls {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** What an agent recalled for a turn, or null if it has not. */
  async find({ incidentId, round, exchange, agent }: TurnKey): Promise<Memory[] | null> {
    const row = await this.#db
      .selectFrom('recalls')
      .select('body')
      .where((where) => where.and({ incident_id: incidentId, round, exchange, agent }))
      .executeTakeFirst();
    return row ? JSON.parse(row.body) : null;
  }

  /** The first attempt to keep some wins, and every attempt gets the winner's. */
  async keep({ incidentId, round, exchange, agent }: TurnKey, memories: Memory[]): Promise<Memory[]> {
    const { body } = await this.#db
      .insertInto('recalls')
      .values({ incident_id: incidentId, round, exchange, agent, body: JSON.stringify(memories) })
      .onConflict((conflict) => conflict.columns(['incident_id', 'round', 'exchange', 'agent']).doUpdateSet({ agent }))
      .returning('body')
      .executeTakeFirstOrThrow();
    return JSON.parse(body);
  }
}
