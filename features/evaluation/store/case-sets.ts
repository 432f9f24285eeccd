import type { Database } from '../../../store/tables.ts';
import type { Subject } from '../score.ts';

/** A whole copy, so that it outlasts a change of the simulator. */
interface KeptCase extends Subject {
  id: string;
}

/** The set that a run's source names, or null if it is of another kind. */
export function setOfSource(source: string): string | null {
  return /^set:(.+)@[0-9a-f]+$/.exec(source)?.[1] ?? null;
}

export class CaseSets {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add(set: string, outputId: string, kept: KeptCase, by: string): Promise<void> {
    await this.#db
      .insertInto('cases')
      .values({
        case_set: set,
        output_id: outputId,
        name: kept.id,
        body: JSON.stringify(kept),
        made_by: by,
        at: new Date().toISOString(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** Gives the case's name, if there was one. */
  async remove(set: string, outputId: string): Promise<string | undefined> {
    const removed = await this.#db
      .deleteFrom('cases')
      .where('case_set', '=', set)
      .where('output_id', '=', outputId)
      .returning('name')
      .executeTakeFirst();
    return removed?.name;
  }

  /** The id of the output that the set holds under this name. */
  async original(set: string, name: string): Promise<string | null> {
    const row = await this.#db
      .selectFrom('cases')
      .select('output_id')
      .where('case_set', '=', set)
      .where('name', '=', name)
      .executeTakeFirst();
    return row?.output_id ?? null;
  }

  /** Oldest first. */
  async read(set: string): Promise<{ outputId: string; kept: KeptCase }[]> {
    const rows = await this.#db
      .selectFrom('cases')
      .selectAll()
      .where('case_set', '=', set)
      .orderBy('at')
      .orderBy('output_id')
      .execute();
    return rows.map((row) => ({ outputId: row.output_id, kept: JSON.parse(row.body) }));
  }

  /** All of them, or those that hold one output. */
  async list(outputId?: string): Promise<{ name: string; cases: number; at: string }[]> {
    const rows = await this.#db
      .selectFrom('cases')
      .select(({ fn }) => ['case_set as name', fn.countAll().as('cases'), fn.max('at').as('at')])
      .where((where) => where.and({ output_id: outputId }))
      .groupBy('case_set')
      .orderBy('case_set')
      .execute();
    return rows.map((row) => ({ ...row, cases: Number(row.cases) }));
  }
}
