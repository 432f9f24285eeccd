import { plainOf } from '../../../domains/kit/reports/words.ts';
import type { Question } from '../../evaluation/judge/local/questions.ts';

// What the local model is given. Training asks the same questions, so a change here needs new weights.

export const HEADS = ['affirms', 'denies'] as const;
export type Head = (typeof HEADS)[number];

/** The commands that a model can pick out of words that the rules do not know. */
export const ORDERS = {
  pause: 'Pause the exercise for a while.',
  resume: 'Resume the exercise.',
  close: 'End the exercise for good.',
  faster: 'Make the clock run faster.',
  slower: 'Make the clock run more slowly.',
  advance: 'Skip ahead in time.',
};

export function questionOn(head: Head, text: string, statement: string): Question<Head> {
  return { head, premise: plainOf(text).replace(/ ([.,?])/g, '$1'), hypothesis: statement.toLowerCase(), hints: [] };
}
