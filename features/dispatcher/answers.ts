import { plainOf } from '../../domains/kit/reports/words.ts';
import type { Awaits } from './shapes.ts';

/** What the dispatcher says next, and what it then waits for. */
export interface Prompt {
  awaits: Awaits;
  say: string;
  choices: string[];
}

const YES =
  'yes|yeah|yea|yep|yup|yah|aye|y|affirmative|affirm|correct|right|exactly|indeed|sure|ok|okay|absolutely|definitely|confirm|confirmed|i confirm|agreed|i agree|roger|go ahead|go for it|do it|do so|file it|send it|report it|spot on|sounds good|looks good|(?:that|it) is (?:right|correct|it|so)|you (?:have )?got it|please do';
const NO =
  'no|nope|nah|n|negative|wrong|incorrect|not (?:quite|really|right|at all|yet)|(?:that|it) is (?:wrong|not (?:right|correct|it|so))';
const FILLER = 'please|thanks|thank you|um|uh|er|oh|well|sir|maam|mate|now|quickly|hurry|and|that|all';
const DROP =
  'cancel(?: it| that| the (?:report|command))?|never ?mind|forget (?:it|that|about it)|scrap (?:it|that)|scratch that|abort|leave it|drop it|do not(?: (?:do|file|send|report)(?: it| that| anything)?)?|start (?:over|again)';
const UNKNOWN =
  /(?:^| )(?:do not know|no idea|not sure|not certain|unsure|unknown|can not (?:tell|say|see)|maybe|possibly|perhaps|hard to say)(?: |$)/;

const LONGEST_ANSWER = 12;

const bare = (text: string): string =>
  plainOf(text)
    .replace(/ ?[.,]/g, '')
    .trim();

/** Whether a short answer holds these words and nothing else. The pattern would be slow on a long one. */
function isOnly(text: string, words: string, beside = FILLER): boolean {
  const answer = bare(text);
  const pattern = new RegExp(`^(?:(?:${beside}) )*(?:${words})(?: (?:${words}|${beside}))*$`);
  return answer.split(' ').length <= LONGEST_ANSWER && pattern.test(answer);
}

/** Agreement and nothing else. "Yes, but…" and "Yes?" are none. */
export const agrees = (text: string): boolean => isOnly(text, YES);
export const refuses = (text: string): boolean => isOnly(text, NO);
export const withdraws = (text: string): boolean => isOnly(text, DROP, `${FILLER}|no|actually|just|sorry`);
export const doesNotKnow = (text: string): boolean => UNKNOWN.test(bare(text));

/** The yes or no with which an answer starts, if any. */
export function opensWith(text: string): boolean | null {
  const plain = plainOf(text);
  if (/^(?:yes|yeah|yep|yup|aye|affirmative|i think so|afraid so)(?: |$)/.test(plain)) return true;
  return /^(?:no|nope|nah|negative|none|nobody|i do not think so|not that i)(?: |$)/.test(plain) ? false : null;
}

/** "No, smoke" corrects a read-back, while "No smoke" denies the smoke. */
export function withoutOpening(text: string): string {
  return text.replace(
    /^\s*(?:yes|yeah|yep|no|nope|nah|sorry|wrong)(?:\s*[,.!;:-]+\s*|\s+(?=(?:but|it|its|in|on|at|the|i|there|theres|not)\b))/i,
    '',
  );
}

export function readBack(understood: string, question: string): Prompt {
  return { awaits: 'confirmation', say: `${understood} ${question}`, choices: ['Yes', 'No', 'Cancel'] };
}
