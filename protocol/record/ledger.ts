import { hashPlan } from '../canonical.ts';
import type { Escalation } from '../escalation.ts';
import { FORK_ID_PREFIX } from '../fork/shape.ts';
import { type Discussion, discussionAfter, SILENCE } from './discussion.ts';
import { type DataOf, isSimulatorChange, type Statement } from './entry.ts';
import { FIRST_HEAD, type Head, headAfter } from './head.ts';

/** A ledger that was followed through statements, and not entries, has no `raisedAt`. */
export type OpenEscalation = Escalation & { stateVersion: number; raisedAt?: string };
/** A fork may start with an `inherited` plan, which no entry of its own commits. */
export type Commit = Omit<DataOf<'plan.committed'>, 'basis'> & {
  basis: DataOf<'plan.committed'>['basis'] | 'inherited';
  stateVersion: number;
  round: number | null;
};

/** All that the record says so far without a simulator's help. */
export interface Ledger {
  head: Head;
  timeSeconds: number;
  /** The speed to which a person last set the clock, if one has. */
  changedSpeed?: number;
  /** The terms of the latest round, open or ended. */
  terms: (DataOf<'round.started'> & { stateVersion: number }) | null;
  /** What was said in the latest round. */
  discussion: Discussion;
  disclosed: string[];
  /** The part of `disclosed` that the latest round added. */
  disclosedInRound: string[];
  /** The script does not count these rounds. */
  interruptedRounds: number;
  /** Of a fork: the rounds that its script counts before its own first. */
  roundsBefore: number;
  /** How many pieces of evidence have bumped the state or been noted. */
  evidenceCount: number;
  /** The next round takes the place of an interrupted one, at the same state version. */
  replacing: boolean;
  /** The version that the simulator last changed to, or null if it is still that of the opening. */
  changedDomainVersion: string | null;
  /** The latest commit. It is in force only while its state version is the head's. */
  commit: Commit | null;
  escalations: OpenEscalation[];
  /** The ids of the scripted evidence that has had its result, or that a fork does not take from the script. */
  scriptDone: string[];
  /** The same of a fork's arrivals. */
  arrived: string[];
  outcome: Record<string, unknown> | null;
}

export const FIRST_LEDGER: Ledger = {
  head: FIRST_HEAD,
  timeSeconds: 0,
  terms: null,
  discussion: SILENCE,
  disclosed: [],
  disclosedInRound: [],
  interruptedRounds: 0,
  roundsBefore: 0,
  evidenceCount: 0,
  replacing: false,
  changedDomainVersion: null,
  commit: null,
  escalations: [],
  scriptDone: [],
  arrived: [],
  outcome: null,
};

export function openLedger({ incidentId, fork }: DataOf<'incident.opened'>): Ledger {
  if (!fork) return FIRST_LEDGER;
  const { timeSeconds, disclosed, rounds, settled, plan } = fork.start;
  const place = { stateVersion: FIRST_HEAD.stateVersion, round: null };
  const commit: Commit | null = plan
    ? { ...plan, ...place, planHash: hashPlan({ incidentId, ...place }, plan.plan), basis: 'inherited', acceptedBy: [] }
    : null;
  return {
    ...FIRST_LEDGER,
    head: { ...FIRST_HEAD, settled },
    timeSeconds,
    disclosed,
    roundsBefore: rounds,
    commit,
    scriptDone: fork.offScript,
  };
}

/** Whatever else `ledger` holds, as a situation does, is carried over. */
export function ledgerAfter<Wider extends Ledger>(ledger: Wider, entry: Statement): Wider {
  const next = Object.assign({ ...ledger }, changesBy(entry, ledger));
  if (entry.type === 'state.bumped' || entry.type === 'round.started') next.replacing = false;
  next.head = headAfter(ledger.head, entry);
  next.discussion = discussionAfter(ledger.discussion, entry);
  return next;
}

function changesBy(entry: Statement, ledger: Ledger): Partial<Ledger> {
  const { stateVersion, round } = entry;
  switch (entry.type) {
    case 'time.advanced':
      return { timeSeconds: entry.data.toSeconds };
    case 'clock.set':
      return { changedSpeed: entry.data.speed };
    case 'state.bumped':
    case 'evidence.noted':
    case 'evidence.rejected': {
      if (isSimulatorChange(entry)) return { changedDomainVersion: entry.data.domainVersion };
      const { source, evidence } = entry.data;
      return {
        evidenceCount: ledger.evidenceCount + Number(entry.type !== 'evidence.rejected'),
        ...(source === 'script' && { scriptDone: [...ledger.scriptDone, evidence.id] }),
        ...(source === 'fork' && { arrived: [...ledger.arrived, evidence.id] }),
      };
    }
    case 'round.started':
      return { terms: { ...entry.data, stateVersion }, disclosedInRound: [] };
    case 'message': {
      const ids = entry.data.disclosed.map(({ id }) => id);
      if (ids.length === 0) return {};
      return { disclosed: ledger.disclosed.concat(ids), disclosedInRound: ledger.disclosedInRound.concat(ids) };
    }
    case 'round.ended': {
      if (!entry.data.interrupted) return {};
      // The next round then starts from the same shared view, and so an interruption does not change the outcome.
      const disclosed = ledger.disclosed.filter((id) => !ledger.disclosedInRound.includes(id));
      return { disclosed, interruptedRounds: ledger.interruptedRounds + 1, replacing: true };
    }
    case 'plan.committed':
      return { commit: { ...entry.data, stateVersion, round } };
    case 'escalation.raised': {
      const raised = { ...entry.data, stateVersion, ...('at' in entry && { raisedAt: String(entry.at) }) };
      return { escalations: [...ledger.escalations, raised] };
    }
    case 'escalation.decided':
    case 'escalation.withdrawn': {
      const escalations = ledger.escalations.filter((open) => open.escalationId !== entry.data.escalationId);
      const id = entry.type === 'escalation.decided' ? entry.data.decisionId : '';
      return id.startsWith(FORK_ID_PREFIX) ? { escalations, arrived: [...ledger.arrived, id] } : { escalations };
    }
    case 'incident.closed':
      return { outcome: entry.data.outcome };
    default:
      return {};
  }
}

/** What was said in the latest round, unless a bump has come since. */
export function currentDiscussion({ terms, head, discussion }: Ledger): Discussion {
  return terms?.stateVersion === head.stateVersion ? discussion : SILENCE;
}

export function planInForce({ commit, head }: Ledger): Commit | null {
  return commit?.stateVersion === head.stateVersion ? commit : null;
}

/** The version of the simulator that wrote the latest entries. */
export function domainVersionOf(ledger: Ledger, opening: DataOf<'incident.opened'>): string {
  return ledger.changedDomainVersion ?? opening.domainVersion;
}

/** Null if the incident has no clock. */
export function speedOf(ledger: Ledger, opening: DataOf<'incident.opened'>): number | null {
  return ledger.changedSpeed ?? opening.speed ?? null;
}

/** The number that a scenario's script has for the latest round. */
export function scriptedRound({ head, interruptedRounds, roundsBefore }: Ledger): number {
  return roundsBefore + head.lastRound - interruptedRounds;
}
