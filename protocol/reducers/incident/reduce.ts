import type { Check, Finding } from '../../checks/findings.ts';
import { acceptorsOf } from '../../tally.ts';
import { applyAdvance, applyChanges, close } from './changes.ts';
import { keepTime, ticked } from './clock.ts';
import { answer, applyDecision } from './decisions.ts';
import { carryOnUnattended, raise, raiseBare, syncQuestions } from './escalations.ts';
import { followUpEnded } from './follow-ups.ts';
import { escalate, openRound, roundCued, roundReturned } from './rounds.ts';
import { schedule } from './schedule.ts';
import type { IncidentEffect, IncidentInput, ReducerState } from './state.ts';
import { Transition } from './transition.ts';

/**
 * The incident's rules. The caller carries out the effects in order and feeds back what comes of them. It must retry
 * a write, and an intake, until it succeeds or the store refuses it. After a refusal it must `resume` from the record.
 */
export function reduceIncident(
  state: ReducerState,
  input: IncidentInput,
): { state: ReducerState; effects: IncidentEffect[] } {
  const t = new Transition(state);
  receive(t, input);
  schedule(t);
  keepTime(t);
  return { state: t.state, effects: t.effects };
}

function receive(t: Transition, input: IncidentInput): void {
  const { state } = t;
  const asked = state.action?.type === 'check' ? state.action.check : null;
  switch (input.type) {
    case 'started':
      // A timer ends with the run that started it.
      state.clock = { ...state.clock, timer: null };
      state.historyFull = false;
      state.historyOverflowing = false;
      break;
    case 'history-full':
    case 'history-overflowing':
      state.historyFull = true;
      state.historyOverflowing = input.type === 'history-overflowing';
      break;
    case 'requested':
      if (!state.inbox.includes(input.id) && !state.queue.includes(input.id)) state.inbox = [...state.inbox, input.id];
      break;
    case 'decided':
      state.decisions = [...state.decisions, input.decision];
      break;
    case 'round-cued':
      roundCued(t, input.round, input.exchange);
      break;
    case 'round-returned':
      roundReturned(t, input.round, input.result);
      break;
    case 'followed-up':
      followUpEnded(t, input.stateVersion, input.tokens);
      break;
    case 'written':
      state.writer = { ...state.writer, after: input.hash };
      state.action = null;
      break;
    case 'waited':
      state.action = null;
      break;
    case 'ticked':
      ticked(t, input.timer);
      break;
    case 'checked':
      state.action = null;
      if (asked) applyFinding(t, asked, input.finding);
      break;
    case 'check-failed':
      state.action = null;
      if (asked) recover(t, asked, input.detail);
      break;
  }
}

function applyFinding(t: Transition, asked: Check, finding: Finding): void {
  const { state } = t;
  const { stateVersion } = state;
  switch (finding.type) {
    case 'intake': {
      const read = new Set(asked.type === 'intake' ? asked.ids : []);
      const known = new Set([...state.inbox, ...state.queue]);
      state.inbox = [
        ...state.inbox.filter((id) => !read.has(id)),
        ...(finding.unread ?? []).filter((id) => !known.has(id)),
      ];
      applyChanges(t, finding);
      break;
    }
    case 'agenda':
      openRound(t, finding.terms);
      break;
    case 'gate': {
      const end = state.round?.end;
      if (end?.outcome !== 'agreed') break;
      const acceptedBy = finding.result === 'passed' ? acceptorsOf(end.plans, finding.planHash) : [];
      state.held = { on: 'agreement', stateVersion, verdict: finding, acceptedBy };
      break;
    }
    case 'decision':
      if (asked.type !== 'decision') break;
      // An answer was assessed on the world as it is now, so no evidence may come between.
      if (finding.result === 'answer') applyDecision(t, asked.decision, finding);
      else state.held = { on: 'decision', stateVersion, finding, decision: asked.decision };
      break;
    case 'escalation':
      state.failure = null;
      raise(t, { subject: null, options: finding.options }, finding.content);
      if (asked.type === 'escalation') carryOnUnattended(t, asked.failure);
      break;
    case 'advance':
      applyAdvance(t, finding);
      break;
    case 'arrival':
      state.mayHaveArrival = false;
      if (finding.id !== undefined) t.takeInNext([finding.id]);
      if (finding.decision) state.decisions = [finding.decision, ...state.decisions];
      if (finding.questions) syncQuestions(t, finding.questions);
      break;
    case 'conclusion':
      close(t, finding);
      break;
  }
}

/** A check has used up its attempts. */
function recover(t: Transition, asked: Check, detail: string): void {
  switch (asked.type) {
    case 'intake':
      break;
    // The next check meets the same fault, and escalates.
    case 'arrival':
      t.state.mayHaveArrival = false;
      break;
    case 'decision':
      answer(t, asked.decision.id, `The simulator failed on this decision: ${detail}`);
      break;
    case 'escalation':
      t.state.failure = null;
      raiseBare(t, asked.failure, detail);
      break;
    case 'conclusion':
      close(t, null);
      break;
    default:
      escalate(t, { cause: 'fault', detail: `The simulator failed at the ${asked.type} check: ${detail}` });
  }
}
