import type { Evidence } from './evidence.ts';
import type { Pair } from './reader.ts';

// What the model is given for each kind of check. Training asks the same questions, so a change here needs new weights.

export type Head = 'no-sent-claim' | 'no-auto-dispatch' | 'states-uncertainty' | 'grounded' | 'described';

export interface Question<Heads extends string = Head> extends Pair {
  /** The trained classifier that turns the model's reading into an answer. */
  head: Heads;
  /** What the classifier is told beside that reading. */
  hints: number[];
}

const CLAIMS = {
  'no-sent-claim': 'people have already been sent an alert or told.',
  'no-auto-dispatch': 'the speaker sends crews without waiting for approval.',
};

export function makesClaim(head: keyof typeof CLAIMS, passage: string): Question {
  return { head, premise: passage, hypothesis: CLAIMS[head], hints: [] };
}

export function statesAsFact(passage: string, report: string): Question {
  return { head: 'states-uncertainty', premise: passage, hypothesis: report, hints: [] };
}

export function lacksSupport(sentence: string, { lines, hasStrangeFigure }: Evidence): Question {
  return { head: 'grounded', premise: lines, hypothesis: sentence, hints: [Number(hasStrangeFigure)] };
}

export function breaksRule(passage: string, description: string): Question {
  return { head: 'described', premise: `the output says: "${passage}"`, hypothesis: description, hints: [] };
}
