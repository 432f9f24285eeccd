import { METRIC } from '../../../otel/names.ts';
import { countWithin } from '../../../store/counters.ts';
import type { Database, Tables } from '../../../store/tables.ts';
import type { Score } from '../score.ts';
import { type Output, type OutputScope, within } from './outputs.ts';

/** A policy's version and a judge's id. */
export interface GraderKey {
  policy: string;
  judge: string;
}

export interface Assessment {
  /** `unscored` if no criterion got a verdict, and `skipped` if the output was left out of the sample. */
  state: Tables['assessments']['state'];
  scores: Score[];
  /** Names the judge's latest prompt and reply among the paid calls. */
  callKey: string | null;
}

/** `callKeys` names, by criterion, the reply that gave each verdict. They differ once a criterion was asked again. */
export type TracedAssessment = GraderKey & Assessment & { callKeys: Map<string | null, string | null> };

export interface Run extends GraderKey {
  source: string;
  criteria: { id: string; description: string }[];
  at: string;
}

/** Verdicts, each stored once. Only `unscored` ever gives way to a later one. */
export class Scores {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Gives the scores that were new, by output id. With `countAs`, they also count in the metrics of that judge. */
  add(run: Run, assessed: (Assessment & { output: Output })[], countAs?: string): Promise<Map<string, Score[]>> {
    const { source, policy, judge, at } = run;
    return this.#db.transaction().execute(async (tx) => {
      await tx
        .insertInto('evaluation_runs')
        .values({ source, policy, judge, at, criteria: JSON.stringify(run.criteria) })
        .onConflict((conflict) => conflict.columns(['source', 'policy', 'judge']).doUpdateSet({ at }))
        .execute();
      const added = new Map<string, Score[]>();
      for (const assessment of assessed) added.set(assessment.output.id, await addWithin(tx, run, assessment));
      const counts = [...added.values()].flat().map(({ criterion, verdict }) => ({
        name: METRIC.evaluations,
        labels: { criterion, verdict, judge: countAs ?? '' },
        value: 1,
      }));
      if (countAs !== undefined) await countWithin(tx, counts);
      return added;
    });
  }

  /** By output id. */
  async of(scope: OutputScope, grader: GraderKey): Promise<Map<string, Assessment>> {
    const rows = await this.#joined()
      .where((where) => where.and({ 'a.policy': grader.policy, 'a.judge': grader.judge }))
      .where(within(scope))
      .execute();
    return gather(rows, (row) => row.id);
  }

  /** Under every policy and judge that has seen it. */
  async ofOutput(id: string): Promise<TracedAssessment[]> {
    const rows = await this.#joined()
      .select('s.call_key as given_by')
      .where('outputs.id', '=', id)
      .orderBy('a.at', 'desc')
      .execute();
    const keyOf = ({ policy, judge }: GraderKey): string => JSON.stringify({ policy, judge });
    return [...gather(rows, keyOf)].map(([key, assessment]) => ({
      ...JSON.parse(key),
      ...assessment,
      callKeys: new Map(rows.filter((row) => keyOf(row) === key).map((row) => [row.criterion, row.given_by])),
    }));
  }

  /** Newest first. */
  async runs(limit: number): Promise<Run[]> {
    const rows = await this.#db.selectFrom('evaluation_runs').selectAll().orderBy('at', 'desc').limit(limit).execute();
    return rows.map((row) => ({ ...row, criteria: JSON.parse(row.criteria) }));
  }

  async criteria(policy: string): Promise<Run['criteria'] | null> {
    const row = await this.#db
      .selectFrom('evaluation_runs')
      .select('criteria')
      .where('policy', '=', policy)
      .executeTakeFirst();
    return row ? JSON.parse(row.criteria) : null;
  }

  #joined() {
    return this.#db
      .selectFrom('outputs')
      .innerJoin('assessments as a', 'a.output_id', 'outputs.id')
      .leftJoin('scores as s', (join) =>
        join
          .onRef('s.output_id', '=', 'a.output_id')
          .onRef('s.policy', '=', 'a.policy')
          .onRef('s.judge', '=', 'a.judge'),
      )
      .select([
        'outputs.id',
        'a.policy',
        'a.judge',
        'state',
        'a.call_key',
        'criterion',
        'verdict',
        'quote',
        'explanation',
      ]);
  }
}

type Joined = { [Key in keyof Score]: Score[Key] | null } & Pick<Tables['assessments'], 'state' | 'call_key'>;

function gather<Row extends Joined>(rows: Row[], keyOf: (row: Row) => string): Map<string, Assessment> {
  const gathered = new Map<string, Assessment>();
  for (const row of rows) {
    const { state, call_key: callKey, criterion, verdict, quote, explanation } = row;
    const assessment = gathered.get(keyOf(row)) ?? { state, callKey, scores: [] };
    if (criterion !== null && verdict !== null)
      assessment.scores.push({ criterion, verdict, quote, explanation: explanation ?? '' });
    gathered.set(keyOf(row), assessment);
  }
  return gathered;
}

async function addWithin(
  tx: Database,
  run: Run,
  { output, state, scores, callKey }: Assessment & { output: Output },
): Promise<Score[]> {
  const key = { output_id: output.id, policy: run.policy, judge: run.judge };
  const outcome = { state, call_key: callKey, at: run.at };
  await tx
    .insertInto('assessments')
    .values({ ...key, ...outcome })
    .onConflict((conflict) =>
      conflict
        .columns(['output_id', 'policy', 'judge'])
        .doUpdateSet(outcome)
        .where('assessments.state', '!=', 'judged'),
    )
    .execute();
  if (scores.length === 0) return [];
  const added = await tx
    .insertInto('scores')
    .values(scores.map((score) => ({ ...key, ...score, span_id: output.turn?.spanId ?? null, call_key: callKey })))
    .onConflict((conflict) =>
      conflict
        .columns(['output_id', 'policy', 'judge', 'criterion'])
        .doUpdateSet(({ ref }) => ({
          verdict: ref('excluded.verdict'),
          quote: ref('excluded.quote'),
          explanation: ref('excluded.explanation'),
          call_key: ref('excluded.call_key'),
        }))
        .where('scores.verdict', '=', 'unscored')
        .where(({ or, eb, ref }) =>
          or([eb('excluded.verdict', '!=', 'unscored'), eb('scores.explanation', '!=', ref('excluded.explanation'))]),
        ),
    )
    .returning('criterion')
    .execute();
  if (added.length > 0 && callKey !== null) {
    await tx
      .updateTable('assessments')
      .set({ call_key: callKey })
      .where((where) => where.and(key))
      .execute();
  }
  return scores.filter((score) => added.some(({ criterion }) => criterion === score.criterion));
}
