import type { AdvanceTerms } from '../../checks/findings.ts';
import type { Clock, ReducerState } from './state.ts';
import type { Transition } from './transition.ts';

/** How far a step moves a clock that stands still. */
const STEP_SECONDS = 60;

/** Whole seconds, and about one real second's worth. */
function tickSeconds(speed: number): number {
  return Math.max(1, Math.round(speed));
}

export function withSpeed(clock: Clock, speed: number): Clock {
  return { ...clock, speed, dueSeconds: 0, timer: null };
}

/** Two requests add up, even if the first has not been met yet. */
export function withAdvance(clock: Clock, seconds: number): Clock {
  return { ...clock, askedSeconds: Math.max(clock.nowSeconds, clock.askedSeconds) + seconds };
}

export function isAskedAhead({ askedSeconds, nowSeconds }: Clock): boolean {
  return askedSeconds > nowSeconds;
}

/** A tick may have come while the world was being moved for the one before. */
export function isBehind({ clock, permits }: ReducerState): boolean {
  return permits === null && clock.dueSeconds > clock.nowSeconds;
}

export function advanceTerms({ clock, permits, setup: { keepOpen } }: ReducerState): AdvanceTerms {
  const asked = isAskedAhead(clock) && { askedSeconds: clock.askedSeconds };
  const { speed, nowSeconds, dueSeconds } = clock;
  if (permits === 0) return { keepOpen, ...asked, clockSeconds: nowSeconds };
  if (speed === null) return { keepOpen, ...asked };
  const stepped = nowSeconds + Math.max(STEP_SECONDS, tickSeconds(speed));
  return { keepOpen, ...asked, clockSeconds: permits === null ? Math.max(nowSeconds, dueSeconds) : stepped };
}

export function ticked({ state }: Transition, timer: number): void {
  const { clock } = state;
  if (clock.timer !== timer || !clock.speed) return;
  const dueSeconds = Math.max(clock.nowSeconds, clock.dueSeconds) + tickSeconds(clock.speed);
  state.clock = { ...clock, dueSeconds, timer: null };
  if (state.want === 'tick') state.want = 'time';
}

/**
 * Keeps one timer going while the clock runs. It runs beside the move for the tick before, so that the work does not
 * slow the clock. It gets no further ahead than that, so an outage of the store is not made up for afterwards.
 */
export function keepTime(t: Transition): void {
  const { clock, phase, permits, want, round, followingUp } = t.state;
  const { speed, timer, nowSeconds, dueSeconds, timersStarted } = clock;
  const isFree = phase === 'open' && permits === null && !round && !followingUp;
  if (!speed || !isFree || (want !== 'time' && want !== 'tick')) {
    if (timer !== null) t.state.clock = { ...clock, timer: null };
    return;
  }
  if (timer !== null || dueSeconds - nowSeconds > tickSeconds(speed)) return;
  t.state.clock = { ...clock, timer: timersStarted + 1, timersStarted: timersStarted + 1 };
  t.effects.push({
    type: 'start-timer',
    timer: timersStarted + 1,
    ms: Math.round((1000 * tickSeconds(speed)) / speed),
  });
}
