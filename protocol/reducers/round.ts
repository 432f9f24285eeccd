import { canAgreeWithout, type Electorate } from '../agreement.ts';
import type { RoundFailure } from '../escalation.ts';
import { LIMITS } from '../limits.ts';
import { agreedPlans, count, type Move, type Tally } from '../tally.ts';
import { addSpend, NO_SPEND, type Spend, type TurnState } from './turn.ts';

export interface RoundSetup extends Electorate {
  incidentId: string;
  /** The epoch of the incident that started it. */
  epoch: string;
  round: number;
  stateVersion: number;
  speakers: { id: string; kind: string }[];
  maxExchanges: number;
  /** The exchanges after which the script has evidence. A fork may have some before the first, as 0. */
  cues: number[];
  /** The lesser of the round's own budget and what the incident has left. */
  budget: Spend;
  turnTimeoutMs: number;
  paceMs: number;
  /** While the incident is paused, how many exchanges may be taken. Otherwise null. */
  permits: number | null;
  /** The ids of the latest evidence that made this round necessary. */
  causedBy: string[];
}

export type RoundEnd =
  /** Of several plans, the tie-break picks one at the gate. */
  | { outcome: 'agreed'; plans: Tally }
  | { outcome: 'escalated'; failure: RoundFailure }
  /** It stopped with no result: its incident told it to, the store refused its write, or its workflow was lost. */
  | { outcome: 'voided' };

export type RoundResult = RoundEnd & { spend: Spend };

/** What the incident can tell its round. */
export const ROUND_ORDERS = ['void', 'go-on', 'pause', 'step', 'resume'] as const;
export type RoundOrder = (typeof ROUND_ORDERS)[number];

export type RoundInput =
  | { type: 'started' }
  | { type: 'ordered'; order: RoundOrder }
  /** `moves` is null when the store refused the exchange. */
  | { type: 'exchanged'; turns: TurnState[]; moves: Move[] | null };

export type RoundEffect =
  | { type: 'exchange'; exchange: number; allowed: Spend }
  | { type: 'cue'; exchange: number }
  | { type: 'end'; result: RoundResult };

export interface RoundState {
  setup: RoundSetup;
  phase: 'between' | 'exchanging' | 'cued' | 'ended';
  exchange: number;
  permits: number | null;
  tally: Tally;
  escalatedBy: string[];
  /** The agents whose latest turn failed. */
  failing: { agent: string; inARow: number; detail: string; fatal: boolean }[];
  steps: number;
  spend: Spend;
}

type RoundChange = { state: RoundState; effects: RoundEffect[] };

export function startRound(setup: RoundSetup): RoundState {
  const counts = { exchange: 0, steps: 0, spend: NO_SPEND };
  return { setup, phase: 'between', permits: setup.permits, tally: [], escalatedBy: [], failing: [], ...counts };
}

export function reduceRound(state: RoundState, input: RoundInput): RoundChange {
  if (state.phase === 'ended') return { state, effects: [] };
  if (input.type === 'started') return goOnUnlessCued(state);
  if (input.type === 'ordered') return obey(state, input.order);

  const next = afterExchange(state, input.turns, input.moves ?? []);
  if (input.moves === null) return end(next, { outcome: 'voided' });
  return goOnUnlessCued(next);
}

function goOnUnlessCued(state: RoundState): RoundChange {
  if (!state.setup.cues.includes(state.exchange)) return goOn(state);
  return { state: { ...state, phase: 'cued' }, effects: [{ type: 'cue', exchange: state.exchange }] };
}

function obey(state: RoundState, order: RoundOrder): RoundChange {
  switch (order) {
    case 'void':
      return end(state, { outcome: 'voided' });
    case 'go-on':
      return goOn(state.phase === 'cued' ? { ...state, phase: 'between' } : state);
    case 'pause':
      return goOn({ ...state, permits: 0 });
    case 'step':
      return goOn({ ...state, permits: (state.permits ?? 0) + 1 });
    case 'resume':
      return goOn({ ...state, permits: null });
  }
}

function afterExchange(state: RoundState, turns: TurnState[], moves: Move[]): RoundState {
  const failing = moves
    .filter(({ kind }) => kind === 'FAILED')
    .map(({ agent }) => {
      const failure = turns.find((turn) => turn.agent === agent)?.failure;
      const inARow = (state.failing.find((earlier) => earlier.agent === agent)?.inARow ?? 0) + 1;
      return { agent, inARow, detail: failure?.detail ?? 'It sent too much.', fatal: failure?.fatal === true };
    });
  // Turns run side by side, so an exchange takes as long as its slowest.
  const activeMs = Math.max(0, ...turns.map((turn) => turn.activeMs));
  const tokens = turns.reduce((sum, turn) => sum + turn.tokens, 0);
  return {
    ...state,
    phase: 'between',
    failing,
    tally: moves.reduce(count, state.tally),
    escalatedBy: [...state.escalatedBy, ...moves.filter(({ kind }) => kind === 'ESCALATE').map(({ agent }) => agent)],
    steps: turns.reduce((sum, turn) => sum + turn.steps, state.steps),
    spend: addSpend(state.spend, { activeMs, tokens }),
  };
}

function goOn(state: RoundState): RoundChange {
  if (state.phase !== 'between') return { state, effects: [] };
  const plans = agreedPlans(state.tally, state.setup);
  if (plans.length > 0) return end(state, { outcome: 'agreed', plans });
  const failure = absence(state) ?? exhaustion(state);
  if (failure) return end(state, { outcome: 'escalated', failure });
  if (state.permits === 0) return { state, effects: [] };

  const { budget, turnTimeoutMs } = state.setup;
  const exchange = state.exchange + 1;
  const permits = state.permits === null ? null : state.permits - 1;
  const allowed = { activeMs: turnTimeoutMs, tokens: budget.tokens - state.spend.tokens };
  return {
    state: { ...state, phase: 'exchanging', exchange, permits },
    effects: [{ type: 'exchange', exchange, allowed }],
  };
}

/** One agent's failure or call for a person ends the round only if the rule cannot be met without it. */
function absence({ setup, failing, escalatedBy }: RoundState): RoundFailure | null {
  const fatal = failing.find((turn) => turn.fatal);
  if (fatal) return { cause: 'agent-failed', detail: `${fatal.agent} cannot take turns. ${fatal.detail}`, fatal: true };
  if (!canAgreeWithout(setup, [])) return { cause: 'no-agreement', detail: 'Too few agents have a vote.' };

  const lost = failing.filter(({ inARow }) => inARow >= LIMITS.failedTurnsInARow);
  if (canAgreeWithout(setup, [...escalatedBy, ...lost.map(({ agent }) => agent)])) return null;
  if (!canAgreeWithout(setup, escalatedBy)) {
    return { cause: 'agents-escalated', detail: `${[...new Set(escalatedBy)].join(', ')} asked for a person.` };
  }
  const names = lost.map(({ agent }) => agent).join(', ');
  return {
    cause: 'agent-failed',
    detail: `${names} failed ${LIMITS.failedTurnsInARow} turns in a row. ${lost[0]?.detail}`,
  };
}

function exhaustion({ setup, exchange, steps, spend }: RoundState): RoundFailure | null {
  const over = (what: string): RoundFailure => ({
    cause: 'budget',
    detail: `The round used up its budget of ${what}.`,
  });
  if (spend.tokens >= setup.budget.tokens) return over(`${setup.budget.tokens} tokens`);
  if (spend.activeMs >= setup.budget.activeMs) return over(`${setup.budget.activeMs} ms of working time`);
  if (steps >= LIMITS.stepsPerRound) return over(`${LIMITS.stepsPerRound} agent steps`);
  if (exchange < setup.maxExchanges) return null;
  return { cause: 'no-agreement', detail: `The agents did not agree in ${setup.maxExchanges} exchanges.` };
}

function end(state: RoundState, how: RoundEnd): RoundChange {
  return { state: { ...state, phase: 'ended' }, effects: [{ type: 'end', result: { ...how, spend: state.spend } }] };
}
