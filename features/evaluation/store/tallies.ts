import type { SelectQueryBuilder } from 'kysely';
import type { Database, Tables } from '../../../store/tables.ts';
import type { Score, Verdict } from '../score.ts';
import { setOfSource } from './case-sets.ts';
import { type Output, type OutputScope, within } from './outputs.ts';
import type { GraderKey } from './scores.ts';

export type RunScope = OutputScope & GraderKey;

interface Coverage {
  produced: number;
  judged: number;
  unscored: number;
  skipped: number;
  pending: number;
}

export interface VerdictCount {
  criterion: string;
  verdict: Verdict;
  agent: string | null;
  model: string | null;
  prompt: string | null;
  count: number;
}

/** Sums and lists over the scores of a run. */
export class Tallies {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async coverage(run: RunScope): Promise<Coverage> {
    const rows = await this.#db
      .selectFrom('outputs')
      .where(within(run))
      .leftJoin('assessments', (join) =>
        join.onRef('output_id', '=', 'outputs.id').on('policy', '=', run.policy).on('judge', '=', run.judge),
      )
      .select(({ fn }) => ['state', fn.countAll().as('count')])
      .groupBy('state')
      .execute();
    const count = (state: string | null): number => Number(rows.find((row) => row.state === state)?.count ?? 0);
    const produced = rows.reduce((sum, row) => sum + Number(row.count), 0);
    return {
      produced,
      judged: count('judged'),
      unscored: count('unscored'),
      skipped: count('skipped'),
      pending: count(null),
    };
  }

  async verdicts(run: RunScope): Promise<VerdictCount[]> {
    const groups = ['criterion', 'verdict', 'agent', 'model', 'prompt'] as const;
    const rows = await scoresOf(this.#db, run)
      .select(groups)
      .select(({ fn }) => fn.countAll().as('count'))
      .groupBy(groups)
      .execute();
    return rows.map((row) => ({ ...row, count: Number(row.count) }));
  }

  /** The scores of the outputs that have any label. A set's cases all have one, though it is kept with their originals. */
  labelled(run: RunScope): Promise<{ outputId: string; criterion: string; verdict: Verdict }[]> {
    return scoresOf(this.#db, run)
      .select(['output_id as outputId', 'criterion', 'verdict'])
      .$if(setOfSource(run.source) === null, (query) =>
        query.where('outputs.id', 'in', this.#db.selectFrom('labels').select('labels.output_id')),
      )
      .execute();
  }

  /** Newest first. */
  async list(
    run: RunScope,
    only: { criterion?: string | undefined; verdict: Verdict },
    page: { offset: number; limit: number },
  ): Promise<(Score & { output: Output })[]> {
    const rows = await scoresOf(this.#db, run)
      .select(['criterion', 'verdict', 'quote', 'explanation', 'body'])
      .where((where) => where.and({ criterion: only.criterion, verdict: only.verdict }))
      .orderBy('at', 'desc')
      .orderBy('position')
      .orderBy('id')
      .orderBy('criterion')
      .limit(page.limit)
      .offset(page.offset)
      .execute();
    return rows.map(({ body, ...score }) => ({ ...score, output: JSON.parse(body) }));
  }

  /** By output id. */
  async names(outputIds: string[]): Promise<Map<string, string>> {
    if (outputIds.length === 0) return new Map();
    const rows = await this.#db.selectFrom('outputs').select(['id', 'name']).where('id', 'in', outputIds).execute();
    return new Map(rows.map(({ id, name }) => [id, name]));
  }
}

export function scoresOf(db: Database, run: RunScope): SelectQueryBuilder<Tables, 'outputs' | 'scores', object> {
  return db
    .selectFrom('outputs')
    .where(within(run))
    .innerJoin('scores', 'scores.output_id', 'outputs.id')
    .where('policy', '=', run.policy)
    .where('judge', '=', run.judge);
}
