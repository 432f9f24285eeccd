import { optionalTsToMs } from '@temporalio/common/lib/time.js';
import { z } from 'zod';
import type { Request } from '../../protocol/request.ts';
import { activityOf, localActivityOf } from './activities.ts';
import { explainFailure, type Failure } from './attempts.ts';
import { type Event, eventAt, valueIn, type WorkflowRun } from './runs.ts';
import type { HistoryEvent } from './shapes.ts';

type Telling = Pick<HistoryEvent, 'category' | 'text'> & Partial<Pick<HistoryEvent, 'round' | 'turn'>>;

/** The fields that many types of event have in common. */
interface Attributes {
  scheduledEventId?: Event['eventId'];
  startedEventId?: Event['eventId'];
  workflowExecution?: { workflowId?: string | null } | null;
  workflowId?: string | null;
  failure?: Failure | null;
}

const ORDERS: Record<string, string> = {
  void: 'stop',
  'go-on': 'go on after the scripted evidence',
  pause: 'pause',
  step: 'take one exchange',
  resume: 'resume',
};

const ACTIVITY_VERBS: Record<string, string> = {
  Scheduled: 'Scheduled',
  Started: 'A worker began',
  Completed: 'Finished',
  Failed: 'Gave up on',
  TimedOut: 'Ran out of time for',
  CancelRequested: 'Asked to cancel',
  Canceled: 'Cancelled',
};

const FIXED: Record<string, [Telling['category'], string]> = {
  WorkflowExecutionCompleted: ['workflow', 'The workflow finished.'],
  WorkflowExecutionFailed: ['workflow', 'The workflow failed.'],
  WorkflowExecutionTerminated: ['workflow', 'The workflow was terminated.'],
  WorkflowExecutionContinuedAsNew: ['workflow', 'The history was full, so the workflow continued as a new run.'],
  WorkflowTaskScheduled: ['task', 'The workflow had something to act on.'],
  WorkflowTaskStarted: ['task', "A worker ran the workflow's code."],
  WorkflowTaskCompleted: ['task', 'The workflow chose what to do next.'],
  WorkflowTaskFailed: ['workflow', 'A workflow task failed, and Temporal tried it again.'],
  WorkflowTaskTimedOut: ['workflow', 'No worker finished a workflow task in time, and Temporal tried it again.'],
  TimerFired: ['timer', 'The timer fired.'],
  TimerCanceled: ['timer', 'The timer was cancelled.'],
  ExternalWorkflowExecutionSignaled: ['signal', 'The signal arrived.'],
  SignalExternalWorkflowExecutionFailed: ['signal', 'The signal did not arrive, since its receiver had ended.'],
  MarkerRecorded: ['other', "Noted which version of the workflow's code ran."],
};

/** Each event has one field of attributes, which is named after its type. */
export function unpack(event: Event): { type: string; attributes: Attributes } {
  const [field = '', attributes] =
    Object.entries(event).find(([name, value]) => value && name.endsWith('EventAttributes')) ?? [];
  return {
    type: field.replace('EventAttributes', '').replace(/^./, (first) => first.toUpperCase()),
    attributes: attributes ?? {},
  };
}

export function roundIn(workflowId: string | null | undefined): number | null {
  return Number(workflowId?.match(/\/round-(\d+)$/)?.[1]) || null;
}

export function failureIn(event: Event): string | null {
  const failure =
    unpack(event).attributes.failure ?? event.workflowExecutionUpdateCompletedEventAttributes?.outcome?.failure;
  return failure ? explainFailure(failure).detail : null;
}

/** `requests` holds what people asked for, by the ids that signals carry. */
export function tell(event: Event, run: WorkflowRun, requests: ReadonlyMap<string, Request>): Telling {
  const { type, attributes } = unpack(event);
  const workflowId = attributes.workflowExecution?.workflowId ?? attributes.workflowId;
  const round = roundIn(workflowId);
  if (event.markerRecordedEventAttributes?.markerName === 'core_local_activity') return tellOfLocalActivity(event);
  const fixed = FIXED[type];
  if (fixed) return { category: fixed[0], text: fixed[1], round };
  if (type.startsWith('ActivityTask')) {
    const { work, turn } = activityOf(attributes.scheduledEventId ? eventAt(run, attributes.scheduledEventId) : event);
    return { category: 'activity', text: `${ACTIVITY_VERBS[type.replace('ActivityTask', '')]} ${work}.`, turn };
  }
  if (type.includes('ChildWorkflow')) return { category: 'round', text: tellOfRound(event, type, round), round };
  return { ...(tellOfMessage(event, requests, round) ?? tellOfOther(event, type)), round };
}

function tellOfLocalActivity(event: Event): Telling {
  const { work, turn, isFinished } = localActivityOf(event);
  const text = isFinished ? `Finished ${work}, as a local activity.` : `Left ${work} to an ordinary activity.`;
  return { category: 'activity', text, turn };
}

function tellOfRound(event: Event, type: string, round: number | null): string {
  if (type === 'StartChildWorkflowExecutionInitiated') return `Asked for round ${round} to start.`;
  const completed = event.childWorkflowExecutionCompletedEventAttributes;
  const outcome = z.object({ outcome: z.string() }).safeParse(valueIn(completed?.result)).data?.outcome;
  if (outcome) return `Round ${round} returned: ${outcome}.`;
  return `Round ${round}: ${spaced(type.replace('ChildWorkflowExecution', ''))}.`;
}

function tellOfMessage(event: Event, requests: ReadonlyMap<string, Request>, round: number | null): Telling | null {
  const sent = event.signalExternalWorkflowExecutionInitiatedEventAttributes;
  const signal = sent ?? event.workflowExecutionSignaledEventAttributes;
  if (signal) {
    const value = valueIn(signal.input);
    const request = requests.get(String(value));
    const cue = z.object({ exchange: z.int() }).safeParse(value).data;
    const words = [
      request?.kind === 'evidence' && `${request.by} reported the evidence ${value}.`,
      request?.kind === 'control' && `${request.by} asked the incident to ${request.control}.`,
      signal.signalName === 'order' &&
        `The incident told ${sent ? `round ${round}` : 'the round'} to ${ORDERS[String(value)]}.`,
      cue && `The round asked for the evidence that the script has after exchange ${cue.exchange}.`,
    ];
    return { category: 'signal', text: words.find(Boolean) || `The signal "${signal.signalName}" came.` };
  }
  const request = requests.get(requestIdIn(event) ?? '');
  if (request?.kind === 'decision') {
    return {
      category: 'update',
      text: `${request.by} chose ${request.decision.choice} for ${request.decision.escalationId}.`,
    };
  }
  const update = event.workflowExecutionUpdateCompletedEventAttributes;
  if (!update) return null;
  return {
    category: 'update',
    text: update.outcome?.failure ? 'The decision was refused.' : 'The decision is in the record.',
  };
}

function tellOfOther(event: Event, type: string): Telling {
  const started = event.workflowExecutionStartedEventAttributes;
  if (started) {
    const text = started.continuedExecutionRunId
      ? 'A new run took over the state of the last.'
      : 'The workflow started.';
    return { category: 'workflow', text };
  }
  const timerMs = optionalTsToMs(event.timerStartedEventAttributes?.startToFireTimeout);
  if (timerMs !== undefined) return { category: 'timer', text: `Set a timer for ${timerMs / 1000} s.` };
  return { category: 'other', text: `Temporal recorded: ${spaced(type)}.` };
}

/** The id of the evidence, control or decision that this event brought. */
export function requestIdIn(event: Event): string | undefined {
  const signalled = valueIn(event.workflowExecutionSignaledEventAttributes?.input);
  if (typeof signalled === 'string') return signalled;
  return event.workflowExecutionUpdateAcceptedEventAttributes?.acceptedRequest?.meta?.updateId ?? undefined;
}

function spaced(type: string): string {
  return type.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase();
}
