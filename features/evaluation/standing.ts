import { group } from 'd3-array';
import { agreementOf, proportion } from './judge/statistics.ts';
import type { Dispute, EvaluatorPair } from './shapes.ts';
import { isBlind, type Label } from './store/labels.ts';

/** Which label counts, where an output has several on one criterion. */
export class StandingLabels {
  /** Each person's latest, oldest first, by output id and then by criterion. */
  readonly #latest: Map<string, Map<string, Label[]>>;

  /** `labels` are oldest first. */
  constructor(labels: Label[], only: 'all' | 'blind' = 'all') {
    const counted = labels.filter((label) => only === 'all' || isBlind(label));
    const keyOf = ({ outputId, criterion, by }: Label): string => JSON.stringify([outputId, criterion, by]);
    const latest = new Map(counted.map((label) => [keyOf(label), label]));
    this.#latest = group(
      counted.filter((label) => latest.get(keyOf(label)) === label),
      ({ outputId }) => outputId,
      ({ criterion }) => criterion,
    );
  }

  verdict(outputId: string, criterion: string): Label['verdict'] | undefined {
    return decide(this.#latest.get(outputId)?.get(criterion) ?? [])?.verdict;
  }

  of(outputId: string): Label[] {
    return [...(this.#latest.get(outputId)?.values() ?? [])].flatMap((labels) => decide(labels) ?? []);
  }

  /** By criterion. */
  verdicts(outputId: string): Record<string, Label['verdict']> {
    return Object.fromEntries(this.of(outputId).map(({ criterion, verdict }) => [criterion, verdict]));
  }

  /** Where evaluators are evenly split, so that no label counts. */
  disputes(criterion: string): Omit<Dispute, 'name'>[] {
    return [...this.#latest].flatMap(([outputId, byCriterion]) => {
      const labels = byCriterion.get(criterion);
      return labels && !decide(labels) ? [{ outputId, criterion }] : [];
    });
  }

  /** How far each two people agree, on the outputs that both have labelled. */
  evaluatorPairs(criterion: string): EvaluatorPair[] {
    const pairs = [...this.#latest.values()].flatMap((byCriterion) => {
      const labels = (byCriterion.get(criterion) ?? []).filter(({ kind }) => kind !== 'file');
      return labels.flatMap((a) => labels.flatMap((b) => (a.by < b.by ? [{ a, b }] : [])));
    });
    return [...group(pairs, ({ a, b }) => JSON.stringify([a.by, b.by]))]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([names, both]) => {
        const { caught, cleared, kappa } = agreementOf(
          both.map(({ a, b }) => ({ label: a.verdict, verdict: b.verdict })),
        );
        const agreed = caught + cleared;
        const agreement = proportion(agreed, both.length);
        return { criterion, evaluators: JSON.parse(names), shared: both.length, agreed, agreement, kappa };
      });
  }
}

/**
 * A review is given with the other labels in sight, so the latest one settles the matter. Blind labels are given apart,
 * so they are votes, and none replaces another. A label that came with the case counts until a person gives one.
 */
function decide(labels: Label[]): Label | undefined {
  const review = labels.findLast(({ kind }) => kind === 'review');
  if (review) return review;
  const votes = labels.filter(({ kind }) => kind === 'blind');
  if (votes.length === 0) return labels.at(-1);
  return votes.find((vote) => 2 * votes.filter(({ verdict }) => verdict === vote.verdict).length > votes.length);
}
