import type { Database } from './tables.ts';

const ROWS_PER_QUERY = 1_000;

/** What outside simulators have answered, by the hash of the question. */
export class Forecasts {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async find(questions: string[]): Promise<Map<string, unknown>> {
    const found = new Map<string, unknown>();
    for (let at = 0; at < questions.length; at += ROWS_PER_QUERY) {
      const rows = await this.#db
        .selectFrom('forecasts')
        .select(['question', 'answer'])
        .where('question', 'in', questions.slice(at, at + ROWS_PER_QUERY))
        .execute();
      for (const { question, answer } of rows) found.set(question, JSON.parse(answer));
    }
    return found;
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
