import type { Database } from './tables.ts';

const ROWS_PER_QUERY = 1_000;

/** What outside simulators have answered, by the hash of the question. */
export class Forecasts {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** An incident gets its own copy of what another was told, so that pruning or erasing that one takes nothing from it. */
  async find(incidentId: string, questions: string[]): Promise<Map<string, unknown>> {
    const found = new Map<string, unknown>();
    for (let at = 0; at < questions.length; at += ROWS_PER_QUERY) {
      const some = questions.slice(at, at + ROWS_PER_QUERY);
      const own = await this.#answers(some, incidentId);
      const others = await this.#answers(some.filter((question) => !own.has(question)));
      await this.keep(incidentId, others);
      for (const [question, answer] of [...own, ...others]) found.set(question, answer);
    }
    return found;
  }

  async #answers(questions: string[], incidentId?: string): Promise<Map<string, unknown>> {
    if (questions.length === 0) return new Map();
    const rows = await this.#db
      .selectFrom('forecasts')
      .select(({ fn }) => ['question' as const, fn.min('answer').as('answer')])
      .where('question', 'in', questions)
      .where((where) => where.and({ incident_id: incidentId }))
      .groupBy('question')
      .execute();
    return new Map(rows.map(({ question, answer }) => [question, JSON.parse(answer)]));
  }

  /** Where two processes asked at once, the first answer stays. */
  async keep(incidentId: string, answers: Map<string, unknown>): Promise<void> {
    // In one order, so that two such writes cannot each wait for a row of the other.
    const rows = [...answers.keys()]
      .sort()
      .map((question) => ({ question, incident_id: incidentId, answer: JSON.stringify(answers.get(question)) }));
    if (rows.length === 0) return;
    await this.#db
      .insertInto('forecasts')
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
