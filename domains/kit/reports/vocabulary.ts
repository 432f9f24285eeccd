/** A topic or a place, with the words that people use for it beside its id and label. */
export interface Term {
  id: string;
  label: string;
  words?: readonly string[] | undefined;
  /** For what a list of words cannot say. `phrases` makes one. */
  pattern?: RegExp | undefined;
}

export interface Topic extends Term {
  /** A sentence that says it is so, for a model to hold the words against. */
  statement?: string | undefined;
  /** The words that say it is over, as "out" does of a fire. Without them, the reporter is asked. */
  ends?: RegExp | undefined;
  /** The topics that go with it and need no report of their own, as smoke goes with a fire. */
  covers?: readonly string[] | undefined;
  /** It is about somebody who is hurt or ill, so nobody need be asked that. */
  medical?: boolean | undefined;
}

export interface Vocabulary {
  topics: Topic[];
  places: Term[];
  /** Phrases that hold a topic's word and are not about it, such as "fire door". */
  idioms?: RegExp | undefined;
}

export interface Claim {
  topic: string;
  place: string;
  present: boolean;
}

export function labelOf(terms: Term[], id: string): string {
  return terms.find((term) => term.id === id)?.label ?? id;
}

export function statementOf({ label, statement }: Topic): string {
  return statement ?? `There is this: ${label.toLowerCase()}.`;
}
