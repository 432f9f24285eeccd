import { type HrTime, ValueType } from '@opentelemetry/api';
import { millisToHrTime } from '@opentelemetry/core';
import {
  AggregationTemporality,
  type DataPoint,
  DataPointType,
  type Histogram,
  type MetricData,
  type ScopeMetrics,
} from '@opentelemetry/sdk-metrics';
import { BUCKETS_SECONDS, METRIC, type MetricName } from './names.ts';

/** A histogram's samples have the label `bucket`: a bound, for the count in that bucket alone, or `sum`. */
export interface Sample {
  name: MetricName;
  labels: Record<string, string>;
  value: number;
  /** When counting began. */
  since?: string;
}

const CATALOGUE: Record<MetricName, [kind: 'counter' | 'gauge' | 'histogram', help: string]> = {
  [METRIC.rounds]: ['counter', 'Rounds that have ended, by outcome.'],
  [METRIC.roundSeconds]: ['histogram', 'How long rounds took, by outcome.'],
  [METRIC.agreementSeconds]: ['histogram', 'From needing a plan to committing one, voided rounds included, by basis.'],
  [METRIC.voidedAcceptances]: ['counter', 'Acceptances that stood when their round was voided.'],
  [METRIC.droppedMessages]: ['counter', 'Messages that were dropped, by reason.'],
  [METRIC.escalations]: ['counter', 'Escalations that were raised, by cause.'],
  [METRIC.failedTurns]: ['counter', 'Turns that failed, by agent and error class.'],
  [METRIC.attempts]: ['counter', 'Attempts that succeeded or failed, by activity.'],
  [METRIC.failedAttempts]: ['counter', 'Attempts that failed, by activity, agent and error class.'],
  [METRIC.exhaustedRetries]: ['counter', 'Failed attempts that were the last, by activity, agent and error class.'],
  [METRIC.modelCalls]: ['counter', 'Calls to a chat model that worked or failed, by purpose and model.'],
  [METRIC.failedModelCalls]: ['counter', 'Those that failed, by purpose, model and error class.'],
  [METRIC.failingModelCalls]: ['gauge', "The past hour's failed calls that no working call has followed."],
  [METRIC.objectiveEvents]: ['counter', 'Waits for a plan, and turns, by whether each met its objective.'],
  [METRIC.workers]: ['gauge', 'Workers that can reach both Temporal and the store.'],
  [METRIC.tokens]: ['counter', 'Model tokens, by model and type.'],
  [METRIC.discardedTokens]: ['counter', 'Model tokens that were spent on rounds that were voided.'],
  [METRIC.tokenPrice]: ['gauge', 'The estimated price of one token, by model and type.'],
  [METRIC.cost]: ['gauge', 'All tokens so far at the present prices, by model. An estimate.'],
  [METRIC.unpricedTokens]: ['gauge', 'Tokens that the cost leaves out, since their model has no price.'],
  [METRIC.incidents]: ['gauge', 'Open incidents, by status.'],
  [METRIC.stuckRoundAge]: ['gauge', 'The age of the oldest round that is silent or keeps being overtaken.'],
  [METRIC.escalationAge]: ['gauge', 'The age of the oldest open escalation.'],
  [METRIC.timeWithoutPlan]: ['gauge', 'The longest that an open incident has now gone without a current plan.'],
  [METRIC.exportFailures]: ['counter', 'Exports that failed, by exporter.'],
  [METRIC.evaluations]: ['counter', 'Verdicts on the turns of rounds as they end, by criterion, verdict and judge.'],
  [METRIC.unjudgedRounds]: ['gauge', 'Rounds that have ended and wait for the judge.'],
  [METRIC.unjudgedAge]: ['gauge', 'How long the oldest of them has waited.'],
};

/** Every metric, always. One with no samples is a zero with no labels, so that its first count shows as a rise. */
export function metricsOf(samples: Sample[], nowMs: number): ScopeMetrics {
  const metrics = Object.entries(CATALOGUE).map(([name, [kind, description]]): MetricData => {
    const own = samples.filter((sample) => sample.name === name);
    const series: Omit<Sample, 'name'>[] = own.length > 0 ? own : [{ labels: {}, value: 0 }];
    const points = series.map(({ labels, value, since }) => ({ attributes: labels, value, ...timesOf(since, nowMs) }));
    const common = {
      descriptor: { name, description, unit: '', valueType: ValueType.DOUBLE },
      aggregationTemporality: AggregationTemporality.CUMULATIVE,
    };
    if (kind === 'gauge') return { ...common, dataPointType: DataPointType.GAUGE, dataPoints: points };
    if (kind === 'counter')
      return { ...common, dataPointType: DataPointType.SUM, isMonotonic: true, dataPoints: points };
    return { ...common, dataPointType: DataPointType.HISTOGRAM, dataPoints: histogramsOf(points) };
  });
  // A collector makes a label of the scope's version, and each new build would then begin every series anew.
  return { scope: { name: 'muster' }, metrics };
}

function timesOf(since: string | undefined, nowMs: number): { startTime: HrTime; endTime: HrTime } {
  return { startTime: millisToHrTime(since ? Date.parse(since) : nowMs), endTime: millisToHrTime(nowMs) };
}

function histogramsOf(points: DataPoint<number>[]): DataPoint<Histogram>[] {
  const series = new Map<string, { point: DataPoint<number>; values: Map<unknown, number> }>();
  for (const point of points) {
    const { bucket, ...attributes } = point.attributes;
    const key = JSON.stringify(attributes);
    const known = series.get(key);
    // The sum is as old as the series.
    const first = known && bucket !== 'sum' ? known.point : { ...point, attributes };
    series.set(key, { point: first, values: (known?.values ?? new Map()).set(bucket, point.value) });
  }
  return [...series.values()].map(({ point, values }) => {
    const counts = [...BUCKETS_SECONDS, '+Inf'].map((bound) => values.get(String(bound)) ?? 0);
    const count = counts.reduce((sum, inBucket) => sum + inBucket, 0);
    return {
      ...point,
      value: { buckets: { boundaries: BUCKETS_SECONDS, counts }, count, sum: values.get('sum') ?? 0 },
    };
  });
}
