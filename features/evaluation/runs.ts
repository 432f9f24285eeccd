import { Refusal } from '../../protocol/refusal.ts';
import type { Store } from '../../store/store.ts';
import { collectOutputs } from './collect.ts';
import { kindOfJudge } from './judge/judge.ts';
import { criterionResults, rateOf } from './rates.ts';
import type { Scorer } from './scorer.ts';
import type {
  EvaluationOverview,
  EvaluationRunList,
  LabelSample,
  RunComparison,
  RunQuery,
  ScorePage,
  ScoreQuery,
} from './shapes.ts';
import { evaluationOf } from './store/index.ts';
import { standingLabels } from './store/labels.ts';
import { INCIDENTS } from './store/outputs.ts';
import type { Run } from './store/scores.ts';
import type { RunScope, VerdictCount } from './store/tallies.ts';

const LISTED_RUNS = 200;
const LISTED_CHANGES = 200;

/** Reads runs: the scores of one source under one policy and one judge. Those of `own` are the default. */
export class Runs {
  readonly #store: Store;
  readonly #own: Scorer;

  constructor(store: Store, own: Scorer) {
    this.#store = store;
    this.#own = own;
  }

  async list(): Promise<EvaluationRunList> {
    const stored = await evaluationOf(this.#store).scores.runs(LISTED_RUNS);
    const { key } = this.#own;
    const own = stored.find((run) => run.source === INCIDENTS && run.policy === key.policy && run.judge === key.judge);
    const runs = [own ?? { ...key, source: INCIDENTS, at: null }, ...stored.filter((run) => run !== own)];
    return {
      runs: runs.map(({ source, policy, judge, at }) => ({ source, policy, judge, at, judgeKind: kindOfJudge(judge) })),
    };
  }

  async overview(query: RunQuery, only: 'all' | 'blind' = 'all'): Promise<EvaluationOverview> {
    const { tallies, labels } = evaluationOf(this.#store);
    const { scope, criteria } = await this.#open(query);
    // Scores keep arriving between these reads. With coverage read first, the rates hold at least all that it calls
    // judged, so "nothing is pending" never stands beside rates that lack a verdict.
    const coverage = await tallies.coverage(scope);
    const verdicts = await tallies.verdicts(scope);
    const standing = standingLabels((await labels.of(scope)).filter(({ kind }) => only === 'all' || kind !== 'review'));
    const compared = (await tallies.labelled(scope)).map((score) => ({
      ...score,
      label: standing.get(score.outputId)?.[score.criterion],
    }));
    const { source, policy, judge } = scope;
    const by = (facet: 'agent' | 'model' | 'prompt'): EvaluationOverview['by']['agent'] =>
      groupsOf(verdicts, facet).map(([name, rows]) => ({ name, rates: criteria.map(({ id }) => rateOf(id, rows)) }));
    return {
      run: { source, policy, judge, judgeKind: kindOfJudge(judge) },
      coverage,
      criteria: criterionResults(criteria, verdicts, compared),
      by: { agent: by('agent'), model: by('model'), prompt: by('prompt') },
    };
  }

  async scores({
    verdict,
    criterion,
    agent,
    model,
    prompt,
    cursor: offset,
    limit,
    ...query
  }: ScoreQuery): Promise<ScorePage> {
    const { tallies, labels } = evaluationOf(this.#store);
    const { scope } = await this.#open(query);
    const rows = await tallies.list(
      { ...scope, agent, model, prompt },
      { criterion, verdict },
      { offset, limit: limit + 1 },
    );
    const standing = standingLabels(await labels.of(scope));
    const scores = rows.slice(0, limit).map(({ output: { id, name, at }, ...score }) => ({
      ...score,
      outputId: id,
      name,
      at,
      label: standing.get(id)?.[score.criterion] ?? null,
    }));
    return { scores, next: rows.length > limit ? String(offset + limit) : null };
  }

  /** Drawn without regard to any verdict, so that labels on it give an unbiased agreement. */
  async sample(query: RunQuery, limit: number): Promise<LabelSample> {
    const { scope, criteria } = await this.#open(query);
    return { criteria, outputIds: await evaluationOf(this.#store).outputs.unlabelled(scope, limit) };
  }

  async compare(from: RunQuery, to: RunQuery): Promise<RunComparison> {
    const [before, after] = [await this.#open(from), await this.#open(to)];
    const changes = await evaluationOf(this.#store).tallies.changes(before.scope, after.scope, LISTED_CHANGES);
    return { before: await this.overview(from), after: await this.overview(to), ...changes };
  }

  /** Turns that wait for a judge are stored first, so that they show as pending. */
  async #open(query: RunQuery): Promise<{ scope: RunScope; criteria: Run['criteria'] }> {
    const { key } = this.#own;
    const { source, incident: incidentId, policy = key.policy, judge = key.judge } = query;
    const criteria =
      policy === key.policy ? this.#own.criteria : await evaluationOf(this.#store).scores.criteria(policy);
    if (!criteria) throw new Refusal('not-found', `Nothing has been scored under the policy "${policy}".`);
    if (source === INCIDENTS) await collectOutputs(this.#store, incidentId);
    return { scope: { source, incidentId, policy, judge }, criteria };
  }
}

function groupsOf(verdicts: VerdictCount[], facet: 'agent' | 'model' | 'prompt'): [string, VerdictCount[]][] {
  const names = [...new Set(verdicts.flatMap((row) => row[facet] ?? []))].sort();
  return names.map((name) => [name, verdicts.filter((row) => row[facet] === name)]);
}
