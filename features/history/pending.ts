import type { WorkflowExecutionDescription } from '@temporalio/client';
import { optionalTsToMs } from '@temporalio/common/lib/time.js';
import { activityOf } from './activities.ts';
import type { AttemptFinder } from './attempts.ts';
import { timeOf, type WorkflowRun } from './runs.ts';
import type { Pending } from './shapes.ts';
import { roundIn } from './words.ts';

const ACTIVITY_STARTED = 2;

const PLAIN = { since: null, nextAttemptAt: null, attempts: [], round: null, turn: null };

/** What the latest run waits for now. */
export async function pendingIn(
  { raw }: WorkflowExecutionDescription,
  run: WorkflowRun,
  finder: AttemptFinder,
): Promise<Pending[]> {
  const activities = (raw.pendingActivities ?? []).map(async (pending): Promise<Pending> => {
    const scheduled = run.events.find(
      (event) => event.activityTaskScheduledEventAttributes?.activityId === pending.activityId,
    );
    const activity = activityOf(scheduled);
    const attempt = pending.attempt ?? 1;
    const waiting = attempt > 1 ? 'Waiting to try again' : 'Waiting for a worker';
    return {
      ...PLAIN,
      category: 'activity',
      text: `${pending.state === ACTIVITY_STARTED ? 'Under way' : waiting}: ${activity.work} (attempt ${attempt}).`,
      since: timeOf(scheduled?.eventTime),
      nextAttemptAt: timeOf(pending.nextAttemptScheduleTime),
      attempts: await finder.failed(activity, attempt - 1, pending.lastFailure),
      turn: activity.turn,
    };
  });
  const rounds = (raw.pendingChildren ?? []).map(({ workflowId, initiatedId }): Pending => {
    const round = roundIn(workflowId);
    const since = timeOf(run.events[Number(initiatedId) - 1]?.eventTime);
    return { ...PLAIN, category: 'round', text: `Round ${round} is running.`, since, round };
  });
  const task = raw.pendingWorkflowTask;
  const text = `Waiting for a worker to run the workflow's code (attempt ${task?.attempt}).`;
  const tasks: Pending[] = task ? [{ ...PLAIN, category: 'task', text, since: timeOf(task.scheduledTime) }] : [];
  return [...(await Promise.all(activities)), ...rounds, ...timersIn(run), ...tasks];
}

/** Temporal does not list these, so they are read from the history. */
function timersIn({ events }: WorkflowRun): Pending[] {
  const ended = new Set(
    events.map((event) => (event.timerFiredEventAttributes ?? event.timerCanceledEventAttributes)?.timerId),
  );
  return events.flatMap(({ timerStartedEventAttributes: timer, eventTime }): Pending[] => {
    if (!timer || ended.has(timer.timerId)) return [];
    const text = `A timer of ${(optionalTsToMs(timer.startToFireTimeout) ?? 0) / 1000} s is running.`;
    return [{ ...PLAIN, category: 'timer', text, since: timeOf(eventTime) }];
  });
}
