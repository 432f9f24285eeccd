import { eld } from 'eld/medium';

/** By how much another language must lead English. A few words of English often look a little like something else. */
const LEAD = { sentence: 0.1, clause: 0.2 };
const TERSE_WORDS = 3;
const FEWEST_LETTERS = 6;

/** `doubtful` is read for a failure, but cannot pass. */
type Language = 'english' | 'doubtful' | 'other';

/** The model knows English alone, and would find nothing wrong with anything else. */
export function languageOf(sentence: string): Language {
  const words = sentence
    .replace(/^\[\w+\]/, '')
    .replace(/\S+/g, (word) => (/\d|\w_\w/.test(word) ? word.replace(/[ -~]/g, '') : word));
  const letters = words.match(/\p{L}/gu) ?? [];
  const latin = letters.filter((letter) => /\p{sc=Latin}/u.test(letter));
  if (letters.length - latin.length > Math.min(3, latin.length / 4)) return 'other';
  if (letters.length < FEWEST_LETTERS) return 'english';
  if (isTerse(words)) return leadOf(words) < LEAD.sentence ? 'english' : 'doubtful';
  if (leadOf(words) >= LEAD.sentence) return 'other';
  const clauses = words.split(/[,;:()"]| [-–—*•] /).filter((clause) => !isTerse(clause));
  return clauses.every((clause) => leadOf(clause) < LEAD.clause) ? 'english' : 'doubtful';
}

function isTerse(words: string): boolean {
  return words.trim().split(/ +/).length <= TERSE_WORDS;
}

function leadOf(words: string): number {
  const { en = 0, ...others } = eld.detect(words).getScores();
  return Math.max(0, ...Object.values(others)) - en;
}
