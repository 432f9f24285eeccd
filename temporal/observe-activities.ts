import { type Attributes, trace } from '@opentelemetry/api';
import { ApplicationFailure, CancelledFailure, Context, type Info } from '@temporalio/activity';
import type { WorkerPlugin } from '@temporalio/worker';
import type { Answer, Declining } from '../activities/calls.ts';
import { reportFault } from '../otel/faults.ts';
import { log } from '../otel/log.ts';
import { ERROR_TYPE, GEN_AI, METRIC, MUSTER } from '../otel/names.ts';
import { router, type SpanOutlet } from '../otel/router.ts';
import type { Telemetry } from '../otel/telemetry.ts';
import { subjectOf } from '../otel/workflow-id.ts';
import type { StepFact, TurnFailure } from '../protocol/reducers/turn.ts';

/** What an activity's request may say of where it belongs. */
interface Place {
  incidentId?: string | undefined;
  round?: number | undefined;
  exchange?: number;
  step?: number;
  stateVersion?: number;
  agent?: string;
  agentKind?: string;
}

type Counter = Pick<Telemetry, 'count'>;

export type IsFork = (incidentId: string) => Promise<boolean>;

/** Describes, counts and reports every attempt of every activity. It goes after Temporal's plugin, inside its span. */
export function observeActivities(telemetry: Telemetry, isFork: IsFork): WorkerPlugin {
  return {
    name: 'muster-observe-activities',
    configureWorker: (options) => ({
      ...options,
      interceptors: {
        ...options.interceptors,
        activity: [
          ...(options.interceptors?.activity ?? []),
          () => ({
            inbound: { execute: (input, next) => observe({ telemetry, isFork }, input.args[0], () => next(input)) },
          }),
        ],
      },
    }),
  };
}

async function observe(
  { telemetry, isFork }: { telemetry: Telemetry; isFork: IsFork },
  request: unknown,
  attempt: () => Promise<unknown>,
): Promise<unknown> {
  const { info, cancellationSignal } = Context.current();
  const place: Place = { ...subjectOf(info.workflowExecution?.workflowId), ...(request as Place | undefined) };
  const span = trace.getActiveSpan()?.setAttribute(MUSTER.activity, info.activityType);
  // The ordinary activity that takes over from a local one has the span that matters.
  let isHandedOver = false;
  const emit: SpanOutlet = (ended) => void (isHandedOver || telemetry.emit(ended));
  const raised = span ? router.adopt(span, emit, attributesOf(place, info)) : {};
  // A fork pages nobody, so the failures of its agents are in no count that an alert reads.
  const counter = async (): Promise<Counter> =>
    info.activityType === 'takeStep' && (await isFork(place.incidentId ?? '')) ? { count: () => {} } : telemetry;
  try {
    const result = (await attempt()) as Answer<unknown> | Declining;
    isHandedOver = 'declined' in result;
    if (isHandedOver) return result;
    telemetry.count(METRIC.attempts, { activity: info.activityType });
    if (info.activityType !== 'takeStep') return result;
    span?.setAttributes(raised);
    // The turn's span is made by the workflow, which can learn the model, the prompt and the plan in no other way.
    const answer = result as Answer<StepFact>;
    if (answer.result.outcome === 'failed') noteFailedStep(await counter(), place, answer.result.failure);
    return { ...answer, result: { ...answer.result, traced: raised } };
  } catch (error) {
    span?.setAttributes(raised);
    isHandedOver = info.isLocal && cancellationSignal.aborted;
    if (cancellationSignal.aborted || error instanceof CancelledFailure)
      span?.setAttribute(MUSTER.outcome, 'cancelled');
    else noteFailure(await counter(), info, place, error);
    throw error;
  }
}

/** A step gives a failure that no retry would mend as its result, so to Temporal it has succeeded. */
function noteFailedStep(telemetry: Counter, { agent = '' }: Place, { reason, detail }: TurnFailure): void {
  const span = trace.getActiveSpan();
  if (reason === 'abandoned') return void span?.setAttribute(MUSTER.outcome, 'cancelled');
  span?.setAttribute(ERROR_TYPE, reason).recordException({ name: reason, message: detail });
  telemetry.count(METRIC.failedAttempts, { activity: 'takeStep', error_class: reason, agent });
}

function noteFailure(telemetry: Counter, info: Info, { incidentId, round, agent }: Place, error: unknown): void {
  const activity = info.activityType;
  const classed = error instanceof ApplicationFailure ? error : undefined;
  const errorClass = classed?.type ?? 'fault';
  const labels = { activity, error_class: errorClass, ...(agent && { agent }) };
  // An ordinary activity takes over from a local one that fails.
  const isLast =
    !info.isLocal &&
    errorClass !== 'out-of-step' &&
    (classed?.nonRetryable || info.attempt === info.retryPolicy?.maximumAttempts);

  trace.getActiveSpan()?.setAttribute(ERROR_TYPE, errorClass);
  telemetry.count(METRIC.attempts, { activity });
  telemetry.count(METRIC.failedAttempts, labels);
  if (isLast) telemetry.count(METRIC.exhaustedRetries, labels);
  log.warn({ incident: incidentId, round, attempt: info.attempt, ...labels }, 'An attempt failed.');
  // A failure with a class was foreseen, and is no fault while a retry may mend it. Others may be retried for ever.
  if (classed && (!isLast || classed.category === 'BENIGN')) return;
  reportFault(error, {
    incidentId,
    round,
    tags: labels,
    key: `${info.workflowExecution?.runId}/${info.activityId}`,
    summary: `${activity} failed with ${errorClass}. Its span in the store has the message.`,
  });
}

function attributesOf(place: Place, { attempt }: Info): Attributes {
  return {
    [GEN_AI.conversationId]: place.incidentId,
    [GEN_AI.agentId]: place.agent,
    [MUSTER.agentKind]: place.agentKind,
    [MUSTER.round]: place.round,
    [MUSTER.exchange]: place.exchange,
    [MUSTER.step]: place.step,
    [MUSTER.stateVersion]: place.stateVersion,
    [MUSTER.attempt]: attempt,
  };
}
