import type { GateVerdict, RoundTerms } from '../../checks/findings.ts';
import type { RoundFailure } from '../../escalation.ts';
import { LIMITS } from '../../limits.ts';
import type { DataOf } from '../../record/entry.ts';
import { PROTOCOL_VERSION } from '../../record/versions.ts';
import type { RoundResult, RoundSetup } from '../round.ts';
import { addSpend } from '../turn.ts';
import { wantAfterCommit } from './follow-ups.ts';
import type { ReducerState } from './state.ts';
import type { Transition } from './transition.ts';

export function budgetFailure({ spent, setup: { bounds } }: ReducerState): RoundFailure | null {
  const over = (what: string): RoundFailure => ({
    cause: 'budget',
    detail: `The incident used up its budget of ${what}. Renegotiating allows as much again.`,
  });
  if (spent.rounds >= bounds.rounds) return over(`${bounds.rounds} rounds`);
  if (spent.tokens >= bounds.incidentTokens) return over(`${bounds.incidentTokens} tokens`);
  return spent.activeMs >= bounds.incidentTimeMs ? over(`${bounds.incidentTimeMs} ms of working time`) : null;
}

export function interruptionFailure({ interruptedInARow }: ReducerState): RoundFailure | null {
  if (interruptedInARow < LIMITS.interruptionsInARow) return null;
  return {
    cause: 'fault',
    detail: `${interruptedInARow} rounds in a row were interrupted. The workers' logs may say why.`,
  };
}

export function openRound(t: Transition, terms: RoundTerms | null): void {
  const { state } = t;
  state.burst = { live: false, waits: 0 };
  state.want = terms ? 'nothing' : 'time';
  if (!terms) {
    t.record('round.skipped', {});
    return;
  }
  const { voters, rule, advisers, maxExchanges, cues } = terms;
  const number = state.counters.rounds + 1;
  const isProtected = state.voidedInARow >= state.setup.bounds.protectAfterVoids;
  state.round = { number, protected: isProtected, cues, cued: null, end: null };
  t.record('round.started', {
    voters,
    rule,
    advisers,
    maxExchanges,
    protected: isProtected,
    protocolVersion: PROTOCOL_VERSION,
  });
  state.afterWrite = [...state.afterWrite, { type: 'start-round', setup: setupOf(state, terms, number) }];
  state.counters = { ...state.counters, rounds: number };
  state.spent = { ...state.spent, rounds: state.spent.rounds + 1 };
  state.roundsRunning = [...state.roundsRunning, number];
  state.causedBy = [];
  state.permits &&= 0;
}

function setupOf(state: ReducerState, terms: RoundTerms, round: number): RoundSetup {
  const { incidentId, bounds, paceMs } = state.setup;
  const { voters, rule, speakers, maxExchanges } = terms;
  return {
    incidentId,
    epoch: state.writer.epoch,
    round,
    stateVersion: state.stateVersion,
    voters,
    rule,
    speakers,
    maxExchanges,
    cues: terms.cues.map(({ exchange }) => exchange),
    budget: {
      tokens: Math.min(bounds.roundTokens, bounds.incidentTokens - state.spent.tokens),
      activeMs: Math.min(bounds.roundTimeMs, bounds.incidentTimeMs - state.spent.activeMs),
    },
    turnTimeoutMs: bounds.turnTimeoutMs,
    paceMs,
    permits: state.permits,
    causedBy: state.causedBy,
  };
}

export function roundCued(t: Transition, number: number, exchange: number): void {
  const { round } = t.state;
  if (round?.number !== number) {
    // It missed the bump that voided it, and would wait for ever.
    t.effects.push({ type: 'order-round', round: number, order: 'void' });
    return;
  }
  const cued = round.cues.find((cue) => cue.exchange === exchange)?.evidenceIds;
  // A repeat must not send the round on before its evidence has been read.
  if (!cued) return;
  t.state.round = { ...round, cued, cues: round.cues.filter((cue) => cue.exchange !== exchange) };
  // It may have been cued in a round that was interrupted, and be in this round's queue already.
  t.takeInNext(cued.filter((id) => !t.state.queue.includes(id)));
}

export function roundReturned(t: Transition, number: number, { spend, ...end }: RoundResult): void {
  const { state } = t;
  if (!state.roundsRunning.includes(number)) return;
  state.roundsRunning = state.roundsRunning.filter((running) => running !== number);
  state.spent = { ...state.spent, ...addSpend(state.spent, spend) };
  if (state.round?.number === number) state.round = { ...state.round, end };
}

/** Every `round.ended` is written here. The evidence that waited on the round goes back into the inbox. */
export function endRound(t: Transition, data: Omit<DataOf<'round.ended'>, 'exchanges'>): void {
  const { state } = t;
  if (!state.round) return;
  t.record('round.ended', data);
  // The round that takes the place of an interrupted one meets its cues again.
  const cues = data.interrupted ? [] : state.round.cues;
  const waiting = [...state.queue, ...cues.flatMap((cue) => cue.evidenceIds)];
  if (waiting.length > 0) t.takeInNext(waiting);
  state.queue = [];
  state.round = null;
  Object.assign(state, countsAfter(state, data));
}

type Counts = Pick<ReducerState, 'voidedInARow' | 'interruptedInARow' | 'spent'>;

export function countsAfter(
  { voidedInARow, interruptedInARow, spent }: Counts,
  end: Pick<DataOf<'round.ended'>, 'outcome' | 'interrupted'>,
): Counts {
  if (end.interrupted)
    return { voidedInARow, interruptedInARow: interruptedInARow + 1, spent: { ...spent, rounds: spent.rounds - 1 } };
  return { voidedInARow: end.outcome === 'voided' ? voidedInARow + 1 : 0, interruptedInARow: 0, spent };
}

export const INTERRUPTED = {
  reason: 'Its workflow was lost or replaced, so it is held again.',
  interrupted: true,
} as const;

/** For a round that was lost through no fault of the agents or the simulator. */
export function interruptRound(t: Transition): void {
  voidRound(t, null, INTERRUPTED);
  t.state.want = 'round';
}

export function voidRound(
  t: Transition,
  evidenceId: string | null,
  why: { reason: string; stuck?: true; interrupted?: true },
): void {
  if (!t.state.round) return;
  t.orderRound('void');
  t.record('acceptances.voided', { evidenceId });
  endRound(t, { outcome: 'voided', ...why });
}

/** Ends the round, if there is one. The options are worked out once that is in the record and can no longer change. */
export function escalate(t: Transition, failure: RoundFailure): void {
  t.orderRound('void');
  const { detail: reason, ...kind } = failure;
  endRound(t, { outcome: 'escalated', reason, ...kind });
  t.state.failure = failure;
  t.state.want = 'nothing';
}

/** The caller has compared state versions, in this same transition. */
export function applyGateVerdict(t: Transition, verdict: GateVerdict, acceptedBy: string[]): void {
  switch (verdict.result) {
    case 'passed':
      t.record('plan.committed', { planHash: verdict.planHash, basis: 'agreement', acceptedBy }, verdict.content);
      endRound(t, { outcome: 'committed' });
      t.state.want = wantAfterCommit(t.state);
      break;
    case 'rejected':
      t.record('plan.rejected', { planHash: verdict.planHash }, verdict.content);
      escalate(t, { cause: 'plan-rejected', detail: `The gate rejected the agreed plan: ${verdict.detail}.` });
      break;
    case 'overtaken':
      voidRound(t, null, { reason: `Queued evidence overtook the agreed plan: ${verdict.detail}.`, stuck: true });
      t.state.want = 'round';
      break;
  }
}
