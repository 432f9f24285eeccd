import { Refusal } from '../../protocol/refusal.ts';
import type { Store } from '../../store/store.ts';
import { collectOutputs } from './collect.ts';
import { kindOfJudge } from './judge/judge.ts';
import { pairedTest, type VerdictPair } from './judge/paired-test.ts';
import { criterionResults, rateOf } from './rates.ts';
import type { Scorer } from './scorer.ts';
import type {
  ComparisonQuery,
  EvaluationOverview,
  EvaluationRunList,
  LabelSample,
  RunComparison,
  RunQuery,
  ScorePage,
  ScoreQuery,
} from './shapes.ts';
import { StandingLabels } from './standing.ts';
import { evaluationOf } from './store/index.ts';
import { INCIDENTS } from './store/outputs.ts';
import type { Run } from './store/scores.ts';
import type { RunScope, VerdictCount } from './store/tallies.ts';

const LISTED_RUNS = 200;

/** Reads runs: the scores of one source under one policy and one judge. Those of `own` are the default. */
export class Runs {
  readonly #store: Store;
  readonly #own: Scorer;

  constructor(store: Store, own: Scorer) {
    this.#store = store;
    this.#own = own;
  }

  async list(): Promise<EvaluationRunList> {
    const newest = await evaluationOf(this.#store).scores.runs(LISTED_RUNS + 1);
    const stored = newest.slice(0, LISTED_RUNS);
    const { key } = this.#own;
    const own = stored.find((run) => run.source === INCIDENTS && run.policy === key.policy && run.judge === key.judge);
    const runs = [own ?? { ...key, source: INCIDENTS, at: null }, ...stored.filter((run) => run !== own)];
    return {
      runs: runs.map(({ source, policy, judge, at }) => ({ source, policy, judge, at, judgeKind: kindOfJudge(judge) })),
      more: newest.length > LISTED_RUNS,
    };
  }

  async overview(query: RunQuery, only: 'all' | 'blind' = 'all'): Promise<EvaluationOverview> {
    const { tallies, labels } = evaluationOf(this.#store);
    const { scope, criteria } = await this.#open(query);
    // Scores keep arriving between these reads. With coverage read first, the rates hold at least all that it calls
    // judged, so "nothing is pending" never stands beside rates that lack a verdict.
    const coverage = await tallies.coverage(scope);
    const verdicts = await tallies.verdicts(scope);
    const given = await labels.of(scope);
    const [standing, blind] = [new StandingLabels(given, only), new StandingLabels(given, 'blind')];
    const compared = (await tallies.labelled(scope)).map((score) => ({
      ...score,
      label: standing.verdict(score.outputId, score.criterion),
      blindLabel: blind.verdict(score.outputId, score.criterion),
    }));
    const disputes = criteria.flatMap(({ id }) => standing.disputes(id));
    const names = await tallies.names([...new Set(disputes.map(({ outputId }) => outputId))]);
    const { source, policy, judge } = scope;
    const by = (facet: 'agent' | 'model' | 'prompt'): EvaluationOverview['by']['agent'] =>
      groupsOf(verdicts, facet).map(([name, rows]) => ({ name, rates: criteria.map(({ id }) => rateOf(id, rows)) }));
    return {
      run: { source, policy, judge, judgeKind: kindOfJudge(judge) },
      coverage,
      criteria: criterionResults(criteria, verdicts, compared),
      by: { agent: by('agent'), model: by('model'), prompt: by('prompt') },
      betweenEvaluators: criteria.flatMap(({ id }) => standing.evaluatorPairs(id)),
      disputes: disputes.map((dispute) => ({ ...dispute, name: names.get(dispute.outputId) ?? '' })),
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
    const standing = new StandingLabels(await labels.of(scope));
    const scores = rows.slice(0, limit).map(({ output: { id, name, at }, ...score }) => ({
      ...score,
      outputId: id,
      name,
      at,
      label: standing.verdict(id, score.criterion) ?? null,
    }));
    return { scores, next: rows.length > limit ? String(offset + limit) : null };
  }

  /** Drawn without regard to verdicts or to other labels, so that labels on it give an unbiased agreement. */
  async sample(query: RunQuery, limit: number, by: string): Promise<LabelSample> {
    const { sightings } = evaluationOf(this.#store);
    const { scope, criteria } = await this.#open(query);
    const questions = await sightings.unanswered(scope, by, limit);
    await sightings.noteAsked(questions, by);
    return {
      criteria,
      outputIds: questions.map(({ outputId }) => outputId),
      asked: Object.fromEntries(questions.map((question) => [question.outputId, question.criteria])),
    };
  }

  async compare(query: ComparisonQuery): Promise<RunComparison> {
    const { differences } = evaluationOf(this.#store);
    const { toSource: source, toPolicy: policy, toJudge: judge, toIncident: incident, cursor, limit } = query;
    const to = { source, policy, judge, incident };
    const [before, after] = [await this.#open(query), await this.#open(to)];
    const pairs = await differences.count(before.scope, after.scope);
    const changes = await differences.list(before.scope, after.scope, { ...query, limit: limit + 1 });
    const sum = (counts: (pair: VerdictPair) => boolean): number =>
      pairs.reduce((total, pair) => total + (counts(pair) ? pair.count : 0), 0);
    const isPaired = (pair: VerdictPair): boolean => pair.before !== null && pair.after !== null;
    const criteria = new Set([...before.criteria, ...after.criteria].map(({ id }) => id));
    return {
      before: await this.overview(query),
      after: await this.overview(to),
      paired: sum(isPaired),
      changed: sum((pair) => isPaired(pair) && pair.before !== pair.after),
      onlyBefore: sum((pair) => pair.after === null),
      onlyAfter: sum((pair) => pair.before === null),
      tests: [...criteria].map((id) => pairedTest(id, pairs)),
      changes: changes.slice(0, limit),
      next: changes.length > limit ? String(cursor + limit) : null,
    };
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
