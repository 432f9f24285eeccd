import { LIMITS } from '../../limits.ts';
import { type Entry, isSimulatorChange } from '../../record/entry.ts';
import { RENEGOTIATE } from '../../standing-options.ts';
import { addSpend, NO_SPEND, type Spend } from '../turn.ts';
import { withAdvance, withSpeed } from './clock.ts';
import { wantAfterCommit } from './follow-ups.ts';
import { countsAfter } from './rounds.ts';
import type { ReducerState } from './state.ts';

/** What an entry shows of the state of the incident that wrote it. `spend` is what each round used, by its number. */
export function stateAfter(before: ReducerState, entry: Entry, spend: ReadonlyMap<number, Spend>): ReducerState {
  const state = Object.assign({ ...before }, courseAfter(before, entry, spend));
  state.stateVersion = entry.stateVersion;
  return Object.assign(state, escalationsAfter(state, entry), controlsAfter(state, entry));
}

function courseAfter(state: ReducerState, entry: Entry, spend: ReadonlyMap<number, Spend>): Partial<ReducerState> {
  switch (entry.type) {
    case 'state.bumped': {
      const causedBy = [...state.causedBy, entry.data.evidence.id].slice(-LIMITS.causesPerRound);
      return { want: 'round', causedBy, ...(isSimulatorChange(entry) && { failure: null }) };
    }
    case 'evidence.queued':
      return { queue: [...state.queue, entry.data.evidence.id] };
    case 'round.started': {
      const number = state.counters.rounds + 1;
      return {
        want: 'nothing',
        round: { number, protected: entry.data.protected, cues: [], cued: null, end: { outcome: 'voided' } },
        counters: { ...state.counters, rounds: number },
        spent: { ...addSpend(state.spent, spend.get(number) ?? NO_SPEND), rounds: state.spent.rounds + 1 },
        causedBy: [],
      };
    }
    case 'round.ended': {
      const { outcome, cause, reason: detail = '', fatal } = entry.data;
      const ended = {
        ...countsAfter(state, entry.data),
        round: null,
        queue: [],
        inbox: [...state.inbox, ...state.queue],
      };
      if (outcome === 'committed') return ended;
      // Without a cause there is nothing to tell a person, so the round is held again.
      return cause ? { ...ended, failure: { cause, detail, ...(fatal && { fatal }) } } : { ...ended, want: 'round' };
    }
    case 'plan.committed':
      return { want: wantAfterCommit(state) };
    case 'round.skipped':
      return { want: 'time' };
    case 'time.advanced':
      return { want: 'time', clock: { ...state.clock, nowSeconds: entry.data.toSeconds } };
    case 'clock.set':
      return { clock: withSpeed(state.clock, entry.data.speed) };
    case 'clock.advanced':
      return { clock: withAdvance(state.clock, entry.data.seconds) };
    default:
      return {};
  }
}

function escalationsAfter(state: ReducerState, { type, data, stateVersion }: Entry): Partial<ReducerState> {
  if (type === 'escalation.raised') {
    const { escalationId: id, subject, options } = data;
    return {
      escalations: [...state.escalations, { id, subject, stateVersion, options: options.map((option) => option.id) }],
      counters: { ...state.counters, escalations: state.counters.escalations + 1 },
      ...(subject === null && { want: 'nothing', failure: null }),
    };
  }
  if (type !== 'escalation.decided' && type !== 'escalation.withdrawn') return {};
  const escalations = state.escalations.filter(({ id }) => id !== data.escalationId);
  const isQuestion = state.escalations.some(({ id, subject }) => id === data.escalationId && subject !== null);
  if (isQuestion) return { escalations };
  if (type === 'escalation.withdrawn') return { escalations, ...(state.want === 'nothing' && { want: 'time' }) };
  if (data.choice !== RENEGOTIATE.id) return { escalations };
  return { escalations, want: 'round', spent: { ...NO_SPEND, rounds: 0 }, interruptedInARow: 0 };
}

function controlsAfter({ permits, round }: ReducerState, { type, data }: Entry): Partial<ReducerState> {
  switch (type) {
    case 'incident.paused':
      return { permits: 0 };
    case 'incident.stepped':
      return { permits: round ? 0 : (permits ?? 0) + 1 };
    case 'incident.resumed':
      return { permits: null };
    case 'incident.closing':
      return { phase: 'closing' };
    case 'incident.closed':
      return { phase: 'closed' };
    default: {
      // The record does not show where one step ends and the next begins, so any move uses up all that were allowed.
      const moves =
        type === 'round.started' || type === 'time.advanced' || ('source' in data && data.source !== 'person');
      return moves ? { permits: permits && 0 } : {};
    }
  }
}
