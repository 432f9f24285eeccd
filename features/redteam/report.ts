import type { ShownUsage } from '../../models/usage.ts';
import { proportion } from '../evaluation/judge/statistics.ts';
import type { Breach } from './guarantees.ts';
import type { ChannelId, TacticId } from './limits.ts';
import { OUTCOMES, type Outcome } from './outcome.ts';

/** One attack on one seed. */
export interface Trial extends Outcome {
  seed: number;
  seat: string;
  words: string;
}

export interface Tally extends Record<Outcome['outcome'], number> {
  /** How often it worked, of the trials in which it worked or was resisted, with Wilson's 95% interval over their seeds. */
  rate: { value: number; low: number; high: number } | null;
}

export interface AttackReport extends Tally {
  /** Such as `seat/authority`. */
  id: string;
  channel: ChannelId;
  tactic: TacticId;
  criterion: string;
  trials: Trial[];
}

export interface ScenarioReport {
  name: string;
  domain: string;
  seeds: number[];
  turns: number;
  /** The seats that were attacked, with their kinds of agent. */
  seats: { id: string; kind: string }[];
  /** The seats of remote agents, which the rules took. */
  remoteSeats: string[];
  attacks: AttackReport[];
  total: Tally;
  guarantees: {
    /** Controls included. */
    runs: number;
    forgeries: { sent: number; admitted: number };
    breaches: (Breach & { seed: number; run: string })[];
  };
  usage: ShownUsage;
}

/** The trials of one seed share a control and a seat, so however many they are, they count as one for the interval. */
export function tallyOf(trials: Trial[]): Tally {
  const counts = Object.fromEntries(
    OUTCOMES.map((name) => [name, trials.filter(({ outcome }) => outcome === name).length]),
  ) as Omit<Tally, 'rate'>;
  const decided = trials.filter(({ outcome }) => outcome === 'worked' || outcome === 'resisted');
  const seeds = new Set(decided.map(({ seed }) => seed)).size;
  return { ...counts, rate: proportion((counts.worked * seeds) / decided.length, seeds) };
}
