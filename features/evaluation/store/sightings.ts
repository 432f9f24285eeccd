import { group } from 'd3-array';
import type { Database } from '../../../store/tables.ts';
import { type RunScope, scoresOf } from './tallies.ts';

/** An output, and the criteria on which a person is asked to label it. */
export interface Question {
  outputId: string;
  criteria: string[];
}

/** What each evaluator was last shown of an output, and what they have answered blind. */
export class Sightings {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /**
   * The run's outputs on which this person has a criterion left to answer, whatever their verdicts and other labels.
   * Ids are spread evenly, so their order is a random one, and it is the same for everyone.
   */
  async unanswered(run: RunScope, by: string, limit: number): Promise<Question[]> {
    const open = scoresOf(this.#db, run)
      .leftJoin('blind_answers as a', (join) =>
        join
          .onRef('a.output_id', '=', 'outputs.id')
          .onRef('a.criterion', '=', 'scores.criterion')
          .on('made_by', '=', by),
      )
      .where('a.output_id', 'is', null)
      .select('outputs.id')
      .orderBy('outputs.id');
    const rows = await open
      .select('scores.criterion')
      .where('outputs.id', 'in', open.distinct().limit(limit))
      .execute();
    return [...group(rows, ({ id }) => id)].map(([outputId, asked]) => ({
      outputId,
      criteria: asked.map(({ criterion }) => criterion),
    }));
  }

  async noteAsked(questions: Question[], by: string): Promise<void> {
    if (questions.length === 0) return;
    await this.#db
      .insertInto('sightings')
      .values(
        questions.map(({ outputId, criteria }) => ({
          output_id: outputId,
          seen_by: by,
          in_sight: 0,
          asked: JSON.stringify(criteria),
        })),
      )
      .onConflict((conflict) =>
        conflict
          .columns(['output_id', 'seen_by'])
          .doUpdateSet(({ ref }) => ({ in_sight: 0, asked: ref('excluded.asked') })),
      )
      .execute();
  }

  /** Pages poll their lists, so this writes only when something has changed. */
  async noteShown(outputIds: string[], by: string, verdicts: 'in sight' | 'hidden'): Promise<void> {
    if (outputIds.length === 0) return;
    const inSight = Number(verdicts === 'in sight');
    const known = await this.#db
      .selectFrom('sightings')
      .select(['output_id', 'in_sight'])
      .where('seen_by', '=', by)
      .where('output_id', 'in', outputIds)
      .execute();
    const before = new Map(known.map((row) => [row.output_id, row.in_sight]));
    // One order for every writer, so that two of them cannot wait for each other's rows.
    const changed = [...new Set(outputIds)].filter((id) => (before.get(id) ?? 0) !== inSight).sort();
    if (changed.length === 0) return;
    await this.#db
      .insertInto('sightings')
      .values(changed.map((id) => ({ output_id: id, seen_by: by, in_sight: inSight, asked: null })))
      .onConflict((conflict) => conflict.columns(['output_id', 'seen_by']).doUpdateSet({ in_sight: inSight }))
      .execute();
  }

  /** `asked` is null unless a sample gave this person the output. */
  async last(outputId: string, by: string): Promise<{ inSight: boolean; asked: string[] | null }> {
    const row = await this.#db
      .selectFrom('sightings')
      .select(['in_sight', 'asked'])
      .where('output_id', '=', outputId)
      .where('seen_by', '=', by)
      .executeTakeFirst();
    return { inSight: row?.in_sight === 1, asked: row?.asked ? JSON.parse(row.asked) : null };
  }

  /** To be unsure is an answer too, so that the same question does not come back in every sample. */
  async noteAnswered({ outputId, criteria }: Question, by: string): Promise<void> {
    await this.#db
      .insertInto('blind_answers')
      .values([...new Set(criteria)].map((criterion) => ({ output_id: outputId, made_by: by, criterion })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
