import { needsRound } from './board.ts';
import { finishPhase, markWorkDone } from './jobs.ts';
import { DISPATCH_LIMITS } from './limits.ts';
import { answerCheck, checkOverdue, overdueSeconds } from './position-checks.ts';
import { settleCalls } from './scene-checks.ts';
import { type DispatchWorld, draftOf } from './state.ts';

// Trips, receipts and checks run their course inside `advance`. Only what needs a round or changes trust becomes news,
// so an ordinary call costs one round and no more.

function nextEventSeconds(world: DispatchWorld): number {
  let next = Infinity;
  const consider = (seconds: number | null): void => {
    if (seconds !== null && seconds > world.seconds && seconds < next) next = seconds;
  };
  for (const { job } of world.units) {
    if (job) consider(job.endSeconds);
    if (job?.promise) consider(overdueSeconds(job.promise));
  }
  for (const { closed, needs } of world.calls) if (!closed) for (const need of needs) consider(need.deadlineSeconds);
  for (const { dueSeconds } of world.checks) consider(dueSeconds);
  consider(world.retrySeconds);
  return next;
}

function tick(draft: DispatchWorld, seconds: number): void {
  draft.seconds = seconds;
  markWorkDone(draft);
  for (const unit of draft.units) {
    const { job } = unit;
    if (job && job.endSeconds <= seconds) finishPhase(draft, unit, job);
    else if (job?.promise && overdueSeconds(job.promise) <= seconds) checkOverdue(draft, unit, job);
  }
  for (const check of draft.checks.filter(({ dueSeconds }) => dueSeconds <= seconds)) answerCheck(draft, check);
  settleCalls(draft);
  if (!draft.wake && !isPastOvertime(draft) && needsRound(draft)) draft.wake = 'A call waits, and a unit can go.';
}

/** This bounds a run in which some need can never be met, or the fleet can never agree. */
export function isPastOvertime({ seconds, calls }: DispatchWorld): boolean {
  return calls.every(
    ({ receivedSeconds, sceneSeconds }) => seconds > receivedSeconds + sceneSeconds + DISPATCH_LIMITS.overtimeSeconds,
  );
}

function hasNews({ wake, findings }: DispatchWorld): boolean {
  return wake !== null || findings.length > 0;
}

/** Runs through the events up to a time, or until `stop`, and stays at the last of them. */
function run(world: DispatchWorld, toSeconds: number, stop: (draft: DispatchWorld) => boolean): DispatchWorld {
  const draft = draftOf(world);
  // Without a round no unit gets a new job, so the events run out.
  for (let next = nextEventSeconds(draft); next < Infinity && next <= toSeconds; next = nextEventSeconds(draft)) {
    tick(draft, next);
    if (stop(draft)) break;
  }
  return draft;
}

export function advanceWorld(world: DispatchWorld, toSeconds: number): DispatchWorld {
  if (toSeconds <= world.seconds) return world;
  return { ...run(world, toSeconds, () => false), seconds: toSeconds, hearing: null };
}

export function nextNewsSeconds(world: DispatchWorld): number | null {
  const nextCall = world.demand[0]?.atSeconds;
  const ahead = run(world, nextCall ?? Infinity, hasNews);
  return hasNews(ahead) && ahead.seconds > world.seconds ? ahead.seconds : (nextCall ?? null);
}

/** When everything under way has run its course. */
export function endSeconds(world: DispatchWorld): number {
  return run(world, Infinity, () => false).seconds;
}
