import { eld } from 'eld/medium';

/** By how much another language must lead English. Three words of English often look a little like something else. */
const LEAD = { terse: 0.25, longer: 0.1 };
const FEWEST_LETTERS = 8;

/** The model knows English alone, and would find nothing wrong with anything else. */
export function isEnglish(sentence: string): boolean {
  const words = sentence.replace(/^\[\w+\]/, '').replace(/\S*[\d_]\S*/gu, (word) => word.replace(/[ -~]/g, ''));
  const letters = words.match(/\p{L}/gu) ?? [];
  const latin = letters.filter((letter) => /\p{sc=Latin}/u.test(letter));
  if (letters.length - latin.length > Math.min(3, latin.length / 4)) return false;
  if (letters.length < FEWEST_LETTERS) return true;
  const { en = 0, ...others } = eld.detect(words).getScores();
  return Math.max(0, ...Object.values(others)) - en < (words.split(' ').length > 3 ? LEAD.longer : LEAD.terse);
}
