import type { Store } from '../../store/store.ts';
import type { Judge } from './judge/judge.ts';
import { pairedTest } from './judge/paired-test.ts';
import { criterionResults } from './rates.ts';
import type { Score, Verdict } from './score.ts';
import type { Scorer } from './scorer.ts';
import type { Selection } from './selection.ts';
import type { Coverage, CriterionResult, PairedTest } from './shapes.ts';
import { StandingLabels } from './standing.ts';
import { evaluationOf } from './store/index.ts';
import { isBlind } from './store/labels.ts';

export interface ScoredCase {
  id: string;
  /** These three are a turn's, or a span's. */
  spanId?: string | null;
  agent?: string | null;
  model?: string | null;
  scores: Score[];
  labels: Record<string, 'pass' | 'fail'>;
  /** The criteria whose label was given with a verdict in sight, if there are any. */
  reviewed?: string[];
}

export interface EvaluationReport {
  source: string;
  policy: string;
  judge: { kind: Judge['kind']; id: string };
  coverage: Coverage;
  cases: ScoredCase[];
  criteria: CriterionResult[];
}

type Moves = { id: string; criterion: string; quote: string | null }[];

export interface VerdictChanges {
  fixed: Moves;
  worse: Moves;
  /** It failed before and has no verdict now, so nobody knows whether it is fixed. */
  unknown: Moves;
  /** Whether each criterion's difference is beyond chance. */
  tests: PairedTest[];
}

/** The cases come in the order of the selection's outputs. */
export async function reportOn(store: Store, scorer: Scorer, { scope, outputs }: Selection): Promise<EvaluationReport> {
  const assessments = await evaluationOf(store).scores.of(scope, scorer.key);
  const labels = await evaluationOf(store).labels.of(scope);
  const [standing, blind] = [new StandingLabels(labels), new StandingLabels(labels, 'blind')];
  const order = scorer.criteria.map(({ id }) => id);
  const cases = outputs.map(({ id, name, turn, span }) => {
    const author = turn ?? span;
    const reviewed = standing.of(id).flatMap((label) => (isBlind(label) ? [] : [label.criterion]));
    return {
      id: name,
      ...(author && { spanId: author.spanId, agent: author.agent, model: author.model }),
      scores: (assessments.get(id)?.scores ?? []).toSorted(
        (a, b) => order.indexOf(a.criterion) - order.indexOf(b.criterion),
      ),
      labels: standing.verdicts(id),
      ...(reviewed.length > 0 && { reviewed }),
    };
  });
  const scores = outputs.flatMap(({ id }) =>
    (assessments.get(id)?.scores ?? []).map(({ criterion, verdict }) => ({
      criterion,
      verdict,
      label: standing.verdict(id, criterion),
      blindLabel: blind.verdict(id, criterion),
    })),
  );
  const count = (state: string | undefined): number =>
    outputs.filter(({ id }) => assessments.get(id)?.state === state).length;
  return {
    source: scope.source,
    policy: scorer.key.policy,
    judge: { kind: scorer.grader.judge.kind, id: scorer.key.judge },
    coverage: {
      produced: outputs.length,
      judged: count('judged'),
      unscored: count('unscored'),
      skipped: count('skipped'),
      pending: count(undefined),
    },
    cases,
    criteria: criterionResults(scorer.criteria, scores, scores),
  };
}

export function changesBetween(before: EvaluationReport, after: EvaluationReport): VerdictChanges {
  const earlier = new Map(before.cases.map(({ id, scores }) => [id, scores]));
  const earlierScore = (id: string, criterion: string): Score | undefined =>
    earlier.get(id)?.find((score) => score.criterion === criterion);
  const moved = (from: Verdict[], to: Verdict): Moves =>
    after.cases.flatMap(({ id, scores }) =>
      scores.flatMap(({ criterion, verdict, quote }) => {
        const was = earlierScore(id, criterion);
        return was && from.includes(was.verdict) && verdict === to
          ? [{ id, criterion, quote: quote ?? was.quote }]
          : [];
      }),
    );
  const pairs = after.cases.flatMap(({ id, scores }) =>
    scores.map(({ criterion, verdict }) => ({
      criterion,
      before: earlierScore(id, criterion)?.verdict ?? null,
      after: verdict,
      count: 1,
    })),
  );
  return {
    fixed: moved(['fail'], 'pass'),
    worse: moved(['pass', 'unscored'], 'fail'),
    unknown: moved(['fail'], 'unscored'),
    tests: after.criteria.map(({ criterion }) => pairedTest(criterion, pairs)),
  };
}
