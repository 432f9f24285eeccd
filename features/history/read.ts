import type { ReducerState } from '../../protocol/reducers/incident/state.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { requireIncident } from '../../service/process/archive.ts';
import { incidentWorkflowId, type Muster } from '../../service/process/muster.ts';
import { roundWorkflowId } from '../../workflows/messages.ts';
import { activityOf } from './activities.ts';
import { AttemptFinder } from './attempts.ts';
import { pendingIn } from './pending.ts';
import { describeLatest, type Event, eventAt, oldestRun, readRun, timeOf, valueIn, type WorkflowRun } from './runs.ts';
import type { HistoryAttempt, HistoryEvent, HistoryPage, HistoryQuery, RawEvent, RawEventQuery } from './shapes.ts';
import { failureIn, requestIdIn, tell, unpack } from './words.ts';

const RECORD_STAYS = 'The record is kept for good, and can still be read and verified.';
const ALL_GONE = `Temporal no longer has this history, since its retention has passed or its database was replaced. ${RECORD_STAYS}`;
const RESUMED = `The incident was resumed from its record, and this is the history since then. ${RECORD_STAYS}`;
const SOME_GONE = `Temporal no longer has the earlier runs, since their retention has passed. ${RECORD_STAYS}`;

const ACTIVITY_ENDS = /^ActivityTask(Completed|Failed|TimedOut|CancelRequested)$/;
const ROUTINE_TASKS = /^WorkflowTask(Scheduled|Started|Completed)$/;

interface Subject {
  incidentId: string;
  round: number | undefined;
  workflowId: string;
  /** The workflow may be about to start. */
  isNew: boolean;
}

export async function readHistory(muster: Muster, incidentId: string, query: HistoryQuery): Promise<HistoryPage> {
  const subject = await subjectOf(muster, incidentId, query.round);
  const { workflowId } = subject;
  const [, runId, seen = 0] = query.cursor?.match(/^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}):(\d+)$/) ?? [];
  if (query.cursor && !runId) throw new Refusal('invalid', 'cursor: give the "next" of the page before.');
  const latest = await describeLatest(muster, workflowId);
  const asked = latest && runId ? await readRun(muster, workflowId, runId) : null;
  const first = asked ?? (latest && (await oldestRun(muster, latest)));
  if (!latest || !first) {
    const notice = subject.isNew ? 'This workflow has not started yet.' : ALL_GONE;
    return { workflowId, retained: subject.isNew, notice, status: null, pending: [], events: [], next: null };
  }

  const { events, next, reached } = await readPage(muster, subject, first, asked ? Number(seen) : 0, query);
  const isRunning = latest.status.name === 'RUNNING';
  const open =
    isRunning && (reached.runId === latest.runId ? reached : await readRun(muster, workflowId, latest.runId));
  const lacksRuns = !asked && first.events[0]?.workflowExecutionStartedEventAttributes?.continuedExecutionRunId;
  const since = { fromMs: latest.startTime.getTime(), toMs: Date.now() };
  return {
    workflowId,
    retained: true,
    notice: lacksRuns ? SOME_GONE : !asked && wasResumed(first) ? RESUMED : null,
    status: latest.status.name.toLowerCase().replaceAll('_', ' '),
    pending: open
      ? await pendingIn(latest, open, await AttemptFinder.open(muster, { ...subject, runId: open.runId }, since))
      : [],
    events,
    next,
  };
}

/** With all its fields, with each JSON payload also decoded. */
export async function readRawEvent(muster: Muster, incidentId: string, query: RawEventQuery): Promise<RawEvent> {
  const { workflowId } = await subjectOf(muster, incidentId, query.round);
  const event = (await readRun(muster, workflowId, query.runId))?.events[query.eventId - 1];
  if (!event) throw new Refusal('not-found', `Temporal has no event ${query.eventId} in that run. ${RECORD_STAYS}`);
  const isJson = (value: { metadata?: { encoding?: string } } | null): boolean =>
    value?.metadata?.encoding === btoa('json/plain');
  return JSON.parse(JSON.stringify(event), (_key, value) =>
    isJson(value) ? { ...value, decoded: JSON.parse(Buffer.from(value.data, 'base64').toString()) } : value,
  );
}

function wasResumed({ events }: WorkflowRun): boolean {
  const state = valueIn(events[0]?.workflowExecutionStartedEventAttributes?.input) as Partial<ReducerState> | undefined;
  return (state?.counters?.rounds ?? 0) > 0;
}

async function subjectOf(muster: Muster, incidentId: string, round: number | undefined): Promise<Subject> {
  const { seq, head } = (await requireIncident(muster, incidentId)).tip;
  const own = incidentWorkflowId(muster, incidentId);
  if (round === undefined) return { incidentId, round, workflowId: own, isNew: seq === 1 };
  if (round > head.lastRound) throw new Refusal('not-found', `Incident "${incidentId}" has had no round ${round}.`);
  return { incidentId, round, workflowId: roundWorkflowId(own, round), isNew: head.openRound === round };
}

async function readPage(
  muster: Muster,
  subject: Subject,
  first: WorkflowRun,
  seen: number,
  { tasks, limit }: HistoryQuery,
): Promise<{ events: HistoryEvent[]; next: string | null; reached: WorkflowRun }> {
  const events: HistoryEvent[] = [];
  for (let run = first, skip = seen; ; skip = 0) {
    const left = run.events.slice(skip).filter((event) => tasks === 'show' || !ROUTINE_TASKS.test(unpack(event).type));
    const taken = left.slice(0, limit - events.length);
    events.push(...(await tellAll(muster, subject, run, taken)));
    const nextRunId = run.events.at(-1)?.workflowExecutionContinuedAsNewEventAttributes?.newExecutionRunId;
    if (taken.length < left.length) return { events, next: `${run.runId}:${events.at(-1)?.eventId}`, reached: run };
    if (nextRunId && events.length === limit) return { events, next: `${nextRunId}:0`, reached: run };
    const following = nextRunId && (await readRun(muster, subject.workflowId, nextRunId));
    if (!following) return { events, next: null, reached: run };
    run = following;
  }
}

async function tellAll(muster: Muster, subject: Subject, run: WorkflowRun, events: Event[]): Promise<HistoryEvent[]> {
  if (events.length === 0) return [];
  const requests = await muster.store.requests.find(
    subject.incidentId,
    events.flatMap((event) => requestIdIn(event) ?? []),
  );
  const times = events
    .flatMap((event) => [event, eventAt(run, unpack(event).attributes.scheduledEventId) ?? event])
    .map(({ eventTime }) => Date.parse(timeOf(eventTime) ?? ''));
  const span = { fromMs: Math.min(...times), toMs: Math.max(...times) };
  const finder = await AttemptFinder.open(muster, { ...subject, runId: run.runId }, span);
  const told = events.map(async (event) => ({
    runId: run.runId,
    eventId: Number(event.eventId),
    at: timeOf(event.eventTime) ?? '',
    type: unpack(event).type,
    round: null,
    turn: null,
    ...tell(event, run, requests),
    failure: failureIn(event),
    attempts: await attemptsEndedBy(event, run, finder),
  }));
  return Promise.all(told);
}

async function attemptsEndedBy(event: Event, run: WorkflowRun, finder: AttemptFinder): Promise<HistoryAttempt[]> {
  const { type, attributes } = unpack(event);
  if (!ACTIVITY_ENDS.test(type)) return [];
  const activity = activityOf(eventAt(run, attributes.scheduledEventId));
  if (type === 'ActivityTaskCancelRequested') return finder.noted(activity);
  const started = eventAt(run, attributes.startedEventId)?.activityTaskStartedEventAttributes;
  const attempt = started?.attempt ?? 1;
  return [
    ...(await finder.failed(activity, attempt - 1, started?.lastFailure)),
    finder.last(activity, attempt, attributes.failure),
  ];
}
