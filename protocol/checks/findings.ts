import type { Agenda } from '../domain.ts';
import type { RoundFailure } from '../escalation.ts';
import type { ContentRef } from '../record/entry.ts';
import type { Decision, Order } from '../request.ts';

/** What the incident asks of the simulator. It asks one thing at a time, and only once its outbox is written. */
export type Check =
  | { type: 'intake'; ids: string[]; queueing: boolean }
  | { type: 'agenda' }
  | { type: 'gate'; planHashes: string[]; queued: string[] }
  | { type: 'decision'; decision: Decision }
  | { type: 'escalation'; failure: RoundFailure }
  | ({ type: 'advance' } & AdvanceTerms)
  /** Only in a fork. */
  | { type: 'arrival'; wantsRound: boolean }
  | { type: 'conclusion' };

export interface AdvanceTerms {
  keepOpen: boolean;
  /** How far the clock has run. Without it, time jumps to the next evidence. */
  clockSeconds?: number;
  /** How far a person has asked time to go. */
  askedSeconds?: number;
}

/** Puts content aside for the store, and gives the reference that stands for it. */
export type Keep = (content: object) => ContentRef;

export interface EvidenceFact {
  id: string;
  result: 'bumped' | 'noted' | 'rejected' | 'queued';
  /** From a person, so that more may be on its way. */
  outside: boolean;
  content: ContentRef;
}

export type ControlFact = Order & { id: string; by: string };

export interface QuestionFact {
  subject: string;
  options: string[];
  content: ContentRef;
}

/** What happened to the world, in order, and the questions that it leaves open. */
export interface Changes {
  facts: (EvidenceFact | ControlFact)[];
  /** Null when the simulator could not say. The open ones then stay open. */
  questions: QuestionFact[] | null;
}

export interface Cue {
  exchange: number;
  evidenceIds: string[];
}

export interface RoundTerms extends Agenda {
  advisers: string[];
  speakers: { id: string; kind: string }[];
  cues: Cue[];
}

export type GateVerdict =
  | { result: 'passed'; planHash: string; content: ContentRef }
  | { result: 'rejected'; planHash: string; content: ContentRef; detail: string }
  /** It passes as the agents saw it, but not with the queued evidence applied. */
  | { result: 'overtaken'; detail: string };

export interface Conclusion {
  /** Null when the world is already at its end. */
  toSeconds: number | null;
  content: ContentRef;
}

export type DecisionFinding =
  | { result: 'refused'; detail: string }
  | { result: 'renegotiate'; content: ContentRef }
  | { result: 'commit'; content: ContentRef; commit: ContentRef }
  | { result: 'answer'; content: ContentRef; changes: Changes };

export type AdvanceFinding =
  /** `caughtUp` says that nothing more can happen until the clock has run further. */
  | { result: 'moved'; toSeconds: number | null; changes: Changes; caughtUp?: true }
  | { result: 'waiting'; questions: QuestionFact[] }
  | { result: 'ended'; conclusion: Conclusion };

/** At most one: the id of evidence or of a close to take in, a decision, or the questions that a decision needs raised first. */
export interface ArrivalFinding {
  id?: string;
  decision?: Decision;
  questions?: QuestionFact[];
}

/** The small facts with which each check answers. */
export interface Findings {
  /** `unread` are requests that wait in the store, of which the incident may not have heard. */
  intake: Changes & { unread?: string[] };
  agenda: { terms: RoundTerms | null };
  gate: GateVerdict;
  decision: DecisionFinding;
  escalation: { options: string[]; content: ContentRef };
  advance: AdvanceFinding;
  arrival: ArrivalFinding;
  conclusion: Conclusion;
}

export type Finding = { [Type in keyof Findings]: { type: Type } & Findings[Type] }[keyof Findings];
