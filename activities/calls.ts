import type { Spend, TurnFailure } from '../protocol/reducers/turn.ts';

// Payloads are sealed, so nobody outside can write one. But whoever reaches Temporal can copy one out of a history, and
// give it as the result of another activity. So each call has an id, which its result or failure must repeat.

export type ActivityCall<Request> = Request & { call: string };

export interface Answer<Result> {
  call: string;
  result: Result;
  /** Of a local activity, whose request is in no history: where in a round it worked. */
  place?: object;
}

/** The answer of a local activity that leaves its work to an ordinary one. */
export interface Declining {
  call: string;
  declined: true;
}

/** The details of the only failures that a workflow acts on. After any other it ends, and the incident resumes. */
export interface FinalFailure extends TurnFailure {
  call: string;
  blames: 'agent' | 'simulator';
  spend?: Spend;
}
