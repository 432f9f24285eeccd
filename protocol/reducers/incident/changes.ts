import type { AdvanceFinding, Changes, Conclusion, ControlFact, EvidenceFact } from '../../checks/findings.ts';
import { LIMITS } from '../../limits.ts';
import { CONTROL_ENTRIES } from '../../request.ts';
import { isBehind, withAdvance, withSpeed } from './clock.ts';
import { syncQuestions, withdraw } from './escalations.ts';
import { stopFollowUp } from './follow-ups.ts';
import { voidRound } from './rounds.ts';
import type { Transition } from './transition.ts';

export function applyChanges(t: Transition, { facts, questions }: Changes): void {
  for (const fact of facts) {
    if ('control' in fact) applyControl(t, fact);
    else applyEvidence(t, fact);
  }
  if (questions) syncQuestions(t, questions);
}

function applyEvidence(t: Transition, { id, result, outside, content }: EvidenceFact): void {
  const { state } = t;
  if (result !== 'bumped') {
    t.record(`evidence.${result}`, {}, content);
    if (result === 'queued') state.queue = [...state.queue, id];
    // What was noted may have given the world news, or a later moment to move to.
    if (result === 'noted') lookAtTimeAgain(t);
    return;
  }
  state.stateVersion += 1;
  t.record('state.bumped', {}, content);
  const reason = `Evidence ${id} moved the state version to ${state.stateVersion}.`;
  voidRound(t, id, { reason });
  stopFollowUp(t);
  withdraw(t, reason, (open) => open.subject === null);
  state.want = 'round';
  state.causedBy = [...state.causedBy, id].slice(-LIMITS.causesPerRound);
  if (outside) state.burst = { ...state.burst, live: true };
}

function lookAtTimeAgain({ state }: Transition): void {
  const isSettled = !state.round && !state.failure && !state.escalations.some((open) => open.subject === null);
  if (state.want === 'tick' || (state.want === 'nothing' && isSettled)) state.want = 'time';
}

function applyControl(t: Transition, { id, by, ...order }: ControlFact): void {
  const { state } = t;
  if (state.phase === 'closed') return;
  const { control, ...amount } = order;
  t.record(CONTROL_ENTRIES[control], { requestId: id, by, ...amount });
  if (order.control === 'clock' || order.control === 'advance') {
    state.clock =
      order.control === 'clock' ? withSpeed(state.clock, order.speed) : withAdvance(state.clock, order.seconds);
    lookAtTimeAgain(t);
    return;
  }
  if (order.control === 'close') {
    const reason = `${by} closed the incident.`;
    voidRound(t, null, { reason });
    stopFollowUp(t);
    withdraw(t, reason, () => true);
    state.phase = 'closing';
    return;
  }
  // A round that is still talking takes the step itself.
  const talking = state.round !== null && state.round.end === null;
  const permits = { pause: 0, step: talking ? 0 : (state.permits ?? 0) + 1, resume: null };
  state.permits = permits[order.control];
  if (state.want === 'tick') state.want = 'time';
  t.orderRound(order.control);
}

export function applyAdvance(t: Transition, finding: AdvanceFinding): void {
  switch (finding.result) {
    case 'moved':
      t.state.permits &&= t.state.permits - 1;
      moveTime(t, finding.toSeconds);
      if (finding.caughtUp && !t.state.permits && !isBehind(t.state)) t.state.want = 'tick';
      applyChanges(t, finding.changes);
      break;
    case 'waiting':
      t.state.want = 'nothing';
      syncQuestions(t, finding.questions);
      break;
    case 'ended':
      close(t, finding.conclusion);
      break;
  }
}

function moveTime(t: Transition, toSeconds: number | null): void {
  if (toSeconds === null) return;
  t.record('time.advanced', { toSeconds });
  t.state.clock = { ...t.state.clock, nowSeconds: toSeconds };
}

/** Without a conclusion, as when the simulator failed, the incident closes with no outcome. */
export function close(t: Transition, conclusion: Conclusion | null): void {
  withdraw(t, 'The incident is over.', () => true);
  moveTime(t, conclusion?.toSeconds ?? null);
  t.record('incident.closed', conclusion ? {} : { outcome: null }, conclusion?.content);
  t.state.phase = 'closed';
}
