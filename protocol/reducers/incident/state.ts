import type { Check, Cue, DecisionFinding, Finding, GateVerdict } from '../../checks/findings.ts';
import type { RoundFailure } from '../../escalation.ts';
import type { ForkedFrom } from '../../fork/shape.ts';
import type { Batch, Draft } from '../../record/entry.ts';
import { FIRST_POSITION, type WriterPosition } from '../../record/writer.ts';
import type { Decision } from '../../request.ts';
import type { Bounds } from '../../scenario.ts';
import type { RoundEnd, RoundOrder, RoundResult, RoundSetup } from '../round.ts';
import { NO_SPEND, type Spend } from '../turn.ts';

/** Where a fork came from, and how it begins. */
export interface ForkSetup {
  from: ForkedFrom;
  want: 'round' | 'time' | 'nothing';
  failure: RoundFailure | null;
  timeSeconds: number;
  voidedInARow: number;
  spentRounds: number;
}

export interface IncidentSetup {
  incidentId: string;
  bounds: Bounds;
  /** Wait for outside evidence once the script has ended, instead of closing. */
  keepOpen: boolean;
  paceMs: number;
  /** That of its clock at the opening, if it has one. */
  speed?: number | undefined;
  /** The scenario has a standing instruction. The reducer hears of it as a decision like any other. */
  instructed?: boolean;
  fork?: ForkSetup | undefined;
  /** By the name of a feature, what its follower is given for each round. The incident does not wait for that work. */
  afterRound?: Record<string, unknown>;
  /** What its hook is given after each commit. Simulated time waits for that work, and a bump stops it. */
  afterCommit?: Record<string, unknown>;
}

export type IncidentInput =
  | { type: 'started' }
  /** A signal named evidence or a control that waits in the store. */
  | { type: 'requested'; id: string }
  | { type: 'decided'; decision: Decision }
  | { type: 'checked'; finding: Finding }
  | { type: 'check-failed'; detail: string }
  /** `hash` is that of the batch's last entry. */
  | { type: 'written'; hash: string }
  | { type: 'waited' }
  | { type: 'ticked'; timer: number }
  | { type: 'round-cued'; round: number; exchange: number }
  | { type: 'round-returned'; round: number; result: RoundResult }
  | { type: 'followed-up'; stateVersion: number; tokens: number }
  | { type: 'history-full' }
  /** So far past full that the rollover can no longer wait for the open round. */
  | { type: 'history-overflowing' };

/** The incident does one of these at a time, and each is answered by one input. */
export type Action = { type: 'write'; batch: Batch } | { type: 'check'; check: Check } | { type: 'wait'; ms: number };

/** Effects that the incident does not wait for. */
export type SideEffect =
  | { type: 'start-round'; setup: RoundSetup }
  | { type: 'order-round'; round: number; order: RoundOrder }
  /** Answered by `followed-up`, however it ends. */
  | { type: 'follow-up'; stateVersion: number }
  | { type: 'stop-follow-up' }
  /** Answered by `ticked`. It need not be cancelled. */
  | { type: 'start-timer'; timer: number; ms: number }
  | { type: 'answer'; decisionId: string; refusal: string | null };

export type IncidentEffect = Action | SideEffect;

export interface OpenRound {
  number: number;
  protected: boolean;
  /** The scripted evidence that it has not reached yet. */
  cues: Cue[];
  /** The scripted evidence for which it waits now. */
  cued: string[] | null;
  end: RoundEnd | null;
}

export interface EscalationFact {
  id: string;
  subject: string | null;
  stateVersion: number;
  options: string[];
}

/** What the gate said, and of which state version. It waits here while the evidence that came meanwhile is read. */
export type HeldFinding = { stateVersion: number } & (
  | { on: 'agreement'; verdict: GateVerdict; acceptedBy: string[] }
  | { on: 'decision'; finding: DecisionFinding; decision: Decision }
);

/** All its times are simulated. */
export interface Clock {
  /** Seconds a real second. Null when there is no clock, and time jumps from one piece of evidence to the next. */
  speed: number | null;
  nowSeconds: number;
  /** How far the running clock has got. The world follows it. It is not in the record, so downtime adds nothing. */
  dueSeconds: number;
  /** How far a person has asked time to go. */
  askedSeconds: number;
  /** The number of the timer that counts. Any other that fires was overtaken. */
  timer: number | null;
  timersStarted: number;
}

/** Plain JSON of ids and counts, which continue-as-new carries whole. */
export interface ReducerState {
  setup: IncidentSetup;
  /** Every batch and every check names this, and the store refuses them unless it agrees. */
  writer: WriterPosition;
  stateVersion: number;
  /** What to do once nothing more pressing is left. `tick` is to wait until the clock lets time move. */
  want: 'round' | 'follow-up' | 'time' | 'tick' | 'nothing';
  clock: Clock;
  phase: 'open' | 'closing' | 'closed';
  /** While paused, how many steps may be taken. Otherwise null. */
  permits: number | null;

  inbox: string[];
  /** Evidence that a protected round holds back. */
  queue: string[];
  decisions: Decision[];
  outbox: Draft[];
  /** Side effects that must not go out before the outbox is in the record. */
  afterWrite: SideEffect[];
  action: Exclude<Action, { type: 'write' }> | { type: 'write' } | null;
  /** The last action read the inbox, so other work comes next. Evidence without pause then starves nothing. */
  justTookIn: boolean;
  /** Of a fork: the record has grown since it last looked for what its parent met at this moment. */
  mayHaveArrival: boolean;

  round: OpenRound | null;
  /** Round workflows that have not returned yet, voided ones included. */
  roundsRunning: number[];
  /** The state version whose commit features are following up. */
  followingUp?: number | undefined;
  held: HeldFinding | null;
  failure: RoundFailure | null;
  escalations: EscalationFact[];
  causedBy: string[];
  voidedInARow: number;
  interruptedInARow: number;
  /** Whether outside evidence has come since the last wait for more, and how many waits there have been. */
  burst: { live: boolean; waits: number };
  /** Since the incident opened, or a person last chose to renegotiate. */
  spent: Spend & { rounds: number };
  counters: { rounds: number; batches: number; escalations: number };
  historyFull: boolean;
  historyOverflowing: boolean;
}

export function startIncident(setup: IncidentSetup): ReducerState {
  const { fork } = setup;
  return {
    setup,
    writer: FIRST_POSITION,
    stateVersion: 1,
    want: fork?.want ?? 'round',
    clock: {
      speed: setup.speed ?? null,
      nowSeconds: fork?.timeSeconds ?? 0,
      dueSeconds: 0,
      askedSeconds: 0,
      timer: null,
      timersStarted: 0,
    },
    phase: 'open',
    permits: null,
    inbox: [],
    queue: [],
    decisions: [],
    outbox: [],
    afterWrite: [],
    action: null,
    justTookIn: false,
    mayHaveArrival: fork !== undefined,
    round: null,
    roundsRunning: [],
    held: null,
    failure: fork?.failure ?? null,
    escalations: [],
    causedBy: [],
    voidedInARow: fork?.voidedInARow ?? 0,
    interruptedInARow: 0,
    burst: { live: false, waits: 0 },
    spent: { ...NO_SPEND, rounds: fork?.spentRounds ?? 0 },
    counters: { rounds: 0, batches: 0, escalations: 0 },
    historyFull: false,
    historyOverflowing: false,
  };
}

function isQuiet(state: ReducerState): boolean {
  const busy = state.action || state.round || state.held || state.followingUp;
  return !busy && state.roundsRunning.length + state.decisions.length === 0;
}

/** Nothing more will happen until a person or new evidence comes. */
export function isIdle(state: ReducerState): boolean {
  return isQuiet(state) && !state.historyFull && state.clock.timer === null;
}

export function canContinueAsNew(state: ReducerState): boolean {
  return isQuiet(state) && state.historyFull;
}

export function isFinished(state: ReducerState): boolean {
  return isQuiet(state) && state.phase === 'closed' && state.inbox.length === 0;
}
