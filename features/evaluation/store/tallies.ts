import type { Database } from '../../../store/tables.ts';
import type { Score, Verdict } from '../score.ts';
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

/** One criterion of one output, to which two runs gave different verdicts. */
interface Change {
  name: string;
  criterion: string;
  before: Verdict;
  after: Verdict;
  beforeId: string;
  afterId: string;
  quote: string | null;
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
    const rows = await this.#scores(run)
      .select(groups)
      .select(({ fn }) => fn.countAll().as('count'))
      .groupBy(groups)
      .execute();
    return rows.map((row) => ({ ...row, count: Number(row.count) }));
  }

  /** The scores of the outputs that have any label. */
  labelled(run: RunScope): Promise<{ outputId: string; criterion: string; verdict: Verdict }[]> {
    return this.#scores(run)
      .select(['output_id as outputId', 'criterion', 'verdict'])
      .where('outputs.id', 'in', this.#db.selectFrom('labels').select('labels.output_id'))
      .execute();
  }

  /** Newest first. */
  async list(
    run: RunScope,
    only: { criterion?: string | undefined; verdict: Verdict },
    page: { offset: number; limit: number },
  ): Promise<(Score & { output: Output })[]> {
    const rows = await this.#scores(run)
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

  /** Outputs are paired by name: a case's id, or a turn's place in its incident. */
  async changes(
    before: RunScope,
    after: RunScope,
    limit: number,
  ): Promise<{ paired: number; changed: number; changes: Change[] }> {
    const side = (run: RunScope) => this.#scores(run).select(['id', 'name', 'criterion', 'verdict', 'quote']);
    const pairs = this.#db
      .selectFrom(side(before).as('b'))
      .innerJoin(side(after).as('a'), (join) =>
        join.onRef('a.name', '=', 'b.name').onRef('a.criterion', '=', 'b.criterion'),
      );
    const differing = pairs.whereRef('a.verdict', '!=', 'b.verdict');
    const count = async (rows: typeof pairs): Promise<number> =>
      Number((await rows.select(({ fn }) => fn.countAll().as('count')).executeTakeFirstOrThrow()).count);
    const changes = await differing
      .select([
        'a.name',
        'a.criterion',
        'b.verdict as before',
        'a.verdict as after',
        'b.id as beforeId',
        'a.id as afterId',
      ])
      .select(({ fn }) => fn.coalesce('a.quote', 'b.quote').as('quote'))
      // Those with a failure on either side come first.
      .orderBy(({ eb, fn }) => eb(fn.coalesce('a.quote', 'b.quote'), 'is', null))
      .orderBy('a.name')
      .orderBy('a.criterion')
      .limit(limit)
      .execute();
    return { paired: await count(pairs), changed: await count(differing), changes };
  }

  #scores(run: RunScope) {
    return this.#db
      .selectFrom('outputs')
      .where(within(run))
      .innerJoin('scores', 'scores.output_id', 'outputs.id')
      .where('policy', '=', run.policy)
      .where('judge', '=', run.judge);
  }
}
