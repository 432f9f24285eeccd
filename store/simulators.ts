import { type Registered, Registry } from './registry.ts';
import type { Database } from './tables.ts';

/** How a simulator was when it was last asked. */
interface Condition {
  version: string;
  /** Why it gave no answer, or null if it did. */
  problem: string | null;
}

export type StoredSimulator = Registered & Condition;

export class OutsideSimulators extends Registry<Condition, Condition> {
  readonly #db: Database;

  constructor(db: Database) {
    super(db, 'simulators');
    this.#db = db;
  }

  async note(known: StoredSimulator, changes: Partial<Condition>): Promise<void> {
    const { version, problem } = { ...known, ...changes };
    if (version === known.version && problem === known.problem) return;
    await this.#db.updateTable('simulators').set(changes).where('id', '=', known.id).execute();
  }

  protected read({ version, problem }: Condition): Condition {
    return { version, problem };
  }

  protected write(condition: Condition): Condition {
    return this.read(condition);
  }
}
