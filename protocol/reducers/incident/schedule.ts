import type { Check } from '../../checks/findings.ts';
import { LIMITS } from '../../limits.ts';
import { advanceTerms, isAskedAhead } from './clock.ts';
import { answer, applyDecision, refusalOf } from './decisions.ts';
import { startFollowUp, stopFollowUp } from './follow-ups.ts';
import { applyGateVerdict, budgetFailure, escalate, interruptionFailure, interruptRound } from './rounds.ts';
import type { HeldFinding } from './state.ts';
import type { Transition } from './transition.ts';

/** Starts the most pressing action, unless one is in flight. */
export function schedule(t: Transition): void {
  // Each pass starts an action, uses up a verdict, a decision or a round's end, or finds nothing to do.
  while (!t.state.action && doNext(t));
}

function doNext(t: Transition): boolean {
  const { state } = t;
  if (state.outbox.length > 0) return write(t);
  if (state.historyOverflowing) stopFollowUp(t);
  sendSideEffects(t);
  if (state.failure) return check(t, { type: 'escalation', failure: state.failure });
  if (state.historyFull && !state.round && !state.held && !state.followingUp && state.decisions.length === 0) {
    return remind(t);
  }
  if (state.historyOverflowing && state.round?.end === null) {
    escalate(t, { cause: 'budget', detail: 'So much arrived during the round that its incident ran out of history.' });
    return true;
  }
  // Reading the inbox first would queue evidence against which the plan has not been gated.
  if (state.held && state.round?.protected) return settle(t, state.held);

  if (state.inbox.length > 0 && !state.justTookIn) return takeIn(t);
  state.justTookIn = false;
  return doOwnWork(t) || (state.inbox.length > 0 && takeIn(t)) || remind(t);
}

function doOwnWork(t: Transition): boolean {
  const { state } = t;
  if (state.held) return settle(t, state.held);

  const [decision] = state.decisions;
  const refusal = decision ? refusalOf(state, decision) : null;
  if (decision && refusal !== null) {
    answer(t, decision.id, refusal);
    return true;
  }
  // An answer to a question is evidence, so it waits for a protected round like any other.
  if (decision && !state.round?.protected) return check(t, { type: 'decision', decision });
  if (state.phase !== 'open') return state.phase === 'closing' && check(t, { type: 'conclusion' });
  if (state.round) return followRound(t);
  if (state.want === 'follow-up') return startFollowUp(t);
  if (state.mayHaveArrival && state.permits !== 0)
    return check(t, { type: 'arrival', wantsRound: state.want === 'round' });
  if (state.want === 'nothing' || state.want === 'tick' || state.followingUp) return false;
  if (state.want === 'round') return state.permits !== 0 && prepareRound(t);
  // A pause stops the clock, but not a person who moves time by hand.
  return (state.permits !== 0 || isAskedAhead(state.clock)) && check(t, { type: 'advance', ...advanceTerms(state) });
}

/** The one place where a verdict takes effect: only if no bump has come since the gate was asked. */
function settle(t: Transition, held: HeldFinding): boolean {
  t.state.held = null;
  if (held.on === 'decision') applyDecision(t, held.decision, held.finding);
  else if (held.stateVersion === t.state.stateVersion && t.state.phase === 'open') {
    applyGateVerdict(t, held.verdict, held.acceptedBy);
  }
  return true;
}

function followRound(t: Transition): boolean {
  const end = t.state.round?.end;
  if (!end) return false;
  if (end.outcome === 'agreed')
    return check(t, { type: 'gate', planHashes: end.plans.map(({ planHash }) => planHash), queued: t.state.queue });
  if (end.outcome === 'escalated') escalate(t, end.failure);
  else interruptRound(t);
  return true;
}

function prepareRound(t: Transition): boolean {
  const { state } = t;
  if (state.burst.live && state.burst.waits < LIMITS.settleWaits) {
    state.burst = { live: false, waits: state.burst.waits + 1 };
    return wait(t, LIMITS.settleMs);
  }
  const failure = budgetFailure(state) ?? interruptionFailure(state);
  if (!failure) return check(t, { type: 'agenda' });
  escalate(t, failure);
  return true;
}

/** An ended round that is paused or cued writes nothing, so if it missed its order to stop it would never return. */
function remind(t: Transition): boolean {
  const { round, roundsRunning } = t.state;
  if (round || roundsRunning.length === 0) return false;
  for (const number of roundsRunning) t.effects.push({ type: 'order-round', round: number, order: 'void' });
  return wait(t, LIMITS.remindMs);
}

function sendSideEffects(t: Transition): void {
  const { state } = t;
  t.effects.push(...state.afterWrite);
  state.afterWrite = [];
  if (state.round?.cued?.every((id) => !state.inbox.includes(id))) {
    t.orderRound('go-on');
    state.round = { ...state.round, cued: null };
  }
}

function takeIn(t: Transition): boolean {
  const ids = t.state.inbox.slice(0, LIMITS.requestsPerIntake);
  t.state.justTookIn = true;
  return check(t, { type: 'intake', ids, queueing: t.state.round?.protected === true });
}

function check(t: Transition, what: Check): boolean {
  t.state.action = { type: 'check', check: what };
  t.effects.push(t.state.action);
  return true;
}

function wait(t: Transition, ms: number): boolean {
  t.state.action = { type: 'wait', ms };
  t.effects.push(t.state.action);
  return true;
}

function write(t: Transition): boolean {
  const { state } = t;
  state.counters = { ...state.counters, batches: state.counters.batches + 1 };
  const id = `${state.writer.epoch}:${state.counters.batches}`;
  t.effects.push({ type: 'write', batch: { id, writer: { role: 'incident', ...state.writer }, drafts: state.outbox } });
  state.outbox = [];
  state.action = { type: 'write' };
  return true;
}
