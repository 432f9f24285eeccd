import { PERSON } from '../../protocol/seat.ts';
import type { SpanFilter } from '../../service/shapes/spans.ts';
import type { CallCount } from '../../store/model-calls.ts';
import type { WorkCount } from '../../store/span-figures.ts';
import { byBucket, groupsOf } from './buckets.ts';
import type { FailureSeries, Health } from './shapes.ts';

const SERIES_SHOWN = 20;

type Counted = Pick<WorkCount, 'bucket' | 'errorClass' | 'count'>;

const SPAN_KINDS = { 'model call': 'model', attempt: 'activity', turn: 'turn' } as const;

/** A rate is always of one unit: a failed call that fails its step and its turn is one failure, and not three. */
export function failuresOf(allCalls: CallCount[], work: WorkCount[], from: string): Health['failures'] {
  const calls = allCalls.filter(({ errorClass }) => errorClass !== 'aborted');
  const ofAgents = work.filter(({ agentKind }) => agentKind !== PERSON);
  const attempts = ofAgents.filter(({ activity }) => activity !== null);
  const turns = ofAgents.filter(({ activity }) => activity === null);
  const attemptsBy = (facet: 'activity' | 'agent'): FailureSeries[] =>
    groupsOf(attempts, (row) => row[facet]).map(([key, own]) => seriesOf(key, 'attempt', own, { [facet]: key, from }));
  const classesOf = (unit: FailureSeries['unit'], rows: Counted[]): FailureSeries[] =>
    groupsOf(rows, ({ errorClass }) => errorClass).map(([errorClass]) =>
      seriesOf(errorClass, unit, rows, { errorClass, from }),
    );
  const classes = [...classesOf('model call', calls), ...classesOf('attempt', attempts), ...classesOf('turn', turns)];
  return {
    byModel: worst(
      groupsOf(calls, ({ purpose, model }) => `${model} (${purpose})`).map(([key, own]) =>
        seriesOf(key, 'model call', own, { model: own[0].model, from }),
      ),
    ),
    byActivity: worst(attemptsBy('activity')),
    byAgent: worst(attemptsBy('agent')),
    // A class is shown in the unit that has most of it, and of equals in that which is nearest to the cause.
    byErrorClass: worst(
      groupsOf(classes, ({ key }) => key).map(([, own]) => own.reduce((a, b) => (b.failed > a.failed ? b : a))),
    ),
  };
}

/** With an error class in `filter`, only that one counts as failed. */
function seriesOf(key: string, unit: FailureSeries['unit'], rows: Counted[], filter: SpanFilter): FailureSeries {
  const sum = (some: Counted[]): number => some.reduce((total, { count }) => total + count, 0);
  const isFailed = ({ errorClass }: Counted): boolean =>
    errorClass !== null && errorClass === (filter.errorClass ?? errorClass);
  const rate = (some: Counted[]): FailureSeries['points'][number] => ({
    total: sum(some),
    failed: sum(some.filter(isFailed)),
  });
  const whole = rate(rows);
  const spans: SpanFilter = { kind: SPAN_KINDS[unit], ...filter, ...(whole.failed > 0 && { failed: 'true' }) };
  return { key, unit, ...whole, points: byBucket(rows).map(rate), spans };
}

function worst(series: FailureSeries[]): FailureSeries[] {
  return series.sort((a, b) => b.failed - a.failed || b.total - a.total).slice(0, SERIES_SHOWN);
}
