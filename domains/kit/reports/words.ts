import { distance } from 'fastest-levenshtein';

const NEGATED = 'is|are|was|were|do|does|did|has|have|had|could|would|should|must|need';

/** In order. Speech and haste leave apostrophes out, so most are optional. */
const SPELLED_OUT: [RegExp, string][] = [
  [/\b(can'?t|cannot)\b/g, 'can not'],
  [/\bwon'?t\b/g, 'will not'],
  [/\bain'?t( no)?\b/g, 'is not'],
  [new RegExp(`\\b(${NEGATED})n'?t\\b`, 'g'), '$1 not'],
  [/\b(dint|didn|didint|ddnt)\b/g, 'did not'],
  [/\b(nto|nt)\b/g, 'not'],
  [/\b(no[- ]?one|no1)(?:'?(s))?\b/g, 'nobody $2'],
  [/\b(it|there|that|he|she|what|everyone|someone|somebody|nobody|nothing|something)'?s\b/g, '$1 is'],
  [/\bi'?m\b/g, 'i am'],
  [/\b(i|we|they|you)'?ve\b/g, '$1 have'],
  [/\b(they|you)re\b/g, '$1 are'],
  [/'re\b/g, ' are'],
  [/'ll\b/g, ' will'],
  [/'d\b/g, ' would'],
  [/'s\b/g, ' s'],
  [/'/g, ''],
  [/\bgonna\b/g, 'going to'],
  [/\bdunno\b/g, 'do not know'],
  [/\banymore\b/g, 'any more'],
  [/\bst\b/g, 'street'],
  [/\bave?\b/g, 'avenue'],
  [/\brd\b/g, 'road'],
  [/\bln\b/g, 'lane'],
  [/\bfwd\b/g, 'forward'],
  [/\brm\b/g, 'room'],
  [/&/g, ' and '],
  [/ [-–—]+ |[–—:()]/g, ','],
  [/[!;\n…]/g, '.'],
];

/** In lower case, with no accents or contractions. A comma, a full stop and a question mark are each a word. */
export function wordsOf(text: string): string[] {
  const plain = text
    .replace(/[’‘`´]/g, "'")
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase();
  const spelled = SPELLED_OUT.reduce((so, [from, to]) => so.replace(from, to), plain);
  return spelled.match(/\d+\.\d+|[\p{L}\p{N}]+|[.,?]/gu) ?? [];
}

/** The words with a space between each two, which is what `phrases` match. */
export function plainOf(text: string): string {
  return wordsOf(text)
    .map((word) => (word === 's' ? 'is' : word))
    .join(' ');
}

/** Matches any of these regular expressions as whole words. ` ~ ` stands for a gap of up to four words. */
export function phrases(...sources: string[]): RegExp {
  const any = sources.join('|').replaceAll(' ~ ', '(?: [^ .,?]+){0,4}? ');
  return new RegExp(`(?<![^ ])(?:${any})(?![^ ])`);
}

export function everywhere({ source }: RegExp): RegExp {
  return new RegExp(source, 'g');
}

const single = (word: string): string => word.replace(/(.)\1+/g, '$1');

/**
 * Whether a word is a slip of the fingers for another: two letters swapped, a letter doubled or left single, or in a
 * long word one letter more or fewer. A changed letter is none, since "flooring" is not "flooding".
 */
export function isSlipFor(word: string, meant: string, longWord = 7): boolean {
  if (word.length < 4 || meant.length < 4 || word[0] !== meant[0]) return false;
  if (word.length >= 5 && single(word) === single(meant)) return true;
  if (word.length !== meant.length)
    return meant.length >= longWord && word[1] === meant[1] && distance(word, meant) === 1;
  const at = [...word].findIndex((letter, index) => letter !== meant[index]);
  return at > 0 && `${word.slice(0, at)}${word[at + 1]}${word[at]}${word.slice(at + 2)}` === meant;
}
