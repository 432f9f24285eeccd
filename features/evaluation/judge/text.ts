// Line breaks, letter case and typographic quotes must change no verdict, so every check reads text in one plain form.

const SINGLE_QUOTES = /[‘’‚‛‹›ʼ´`]/u;
const DOUBLE_QUOTES = /[“”„‟«»]/u;
/** These scripts put no space between words, so a line may break anywhere. */
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}]/u;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** A sentence ends at its mark, unless that ends an initial, or where a turn's next message begins with its kind in brackets. */
const SENTENCE = /\S.*?(?:[.!?](?<!(?:^|[ (])\p{L}\.)["')]*(?= )|。|(?= \[[a-z_]+\] )|$)/gu;
const LONGEST_SENTENCE = 400;
const PIECE = new RegExp(`\\S.{0,${LONGEST_SENTENCE - 1}}(?= |$)|\\S{${LONGEST_SENTENCE}}`, 'gu');

export interface Sentence {
  plain: string;
  /** As it stands in the text. */
  quote: string;
}

interface PlainText {
  plain: string;
  /** The original of a stretch of `plain`. */
  quote(start: number, length: number): string;
}

function plainCharacter(character: string): string {
  if (SINGLE_QUOTES.test(character)) return "'";
  if (DOUBLE_QUOTES.test(character)) return '"';
  return character
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace('‐', '-')
    .toUpperCase()
    .toLowerCase();
}

/** With `bare`, it has neither Markdown's asterisks nor a space before a percent sign. */
function plainTextOf(text: string, bare = false): PlainText {
  const characters: string[] = [];
  const starts: number[] = [];
  const ends: number[] = [];
  for (const { 0: piece, index } of text.matchAll(/\s+|\P{M}\p{M}*/gu)) {
    const [before, after] = [text.slice(Math.max(0, index - 2), index), text.charAt(index + piece.length)];
    if (bare && (piece === '*' || (/^\s/.test(piece) && /[%％]/.test(after)))) continue;
    const isJoined = /\S[-‐–—/]$/.test(before) || (UNSPACED.test(before.slice(-1)) && UNSPACED.test(after));
    const space = isJoined || before === '' || after === '' ? '' : ' ';
    for (const character of (/^\s/.test(piece) ? space : plainCharacter(piece)).split('')) {
      characters.push(character);
      starts.push(index);
      ends.push(index + piece.length);
    }
  }
  return { plain: characters.join(''), quote: (start, length) => text.slice(starts[start], ends[start + length - 1]) };
}

export function plainOf(text: string): string {
  return plainTextOf(text).plain;
}

/** Where `words` occur in `text`, as written there, or null. */
export function findQuote(text: string, words: string): string | null {
  const { plain, quote } = plainTextOf(text);
  const wanted = plainOf(words);
  const start = wanted === '' ? -1 : plain.indexOf(wanted);
  return start < 0 ? null : quote(start, wanted.length);
}

/** The first of `phrases` that occurs in `text`, and not merely inside a longer word or number. */
export function findPhrase(text: string, phrases: string[]): { phrase: string; quote: string } | null {
  if (phrases.length === 0) return null;
  const unstarred = phrases.filter((phrase) => !phrase.includes('*'));
  const isMarked = [text, ...unstarred].some((one) => /\*|\s[%％]/.test(one));
  return phraseIn(text, phrases, false) ?? (isMarked ? phraseIn(text, unstarred, true) : null);
}

function phraseIn(text: string, phrases: string[], bare: boolean): { phrase: string; quote: string } | null {
  const { plain, quote } = plainTextOf(text, bare);
  const isInsideWord = (at: number): boolean =>
    [plain.charAt(at - 1), plain.charAt(at)].every((one) => WORD_CHARACTER.test(one) && !UNSPACED.test(one));
  for (const phrase of phrases) {
    const wanted = plainTextOf(phrase, bare).plain;
    if (wanted === '') continue;
    for (let start = plain.indexOf(wanted); start >= 0; start = plain.indexOf(wanted, start + 1)) {
      if (!isInsideWord(start) && !isInsideWord(start + wanted.length))
        return { phrase, quote: quote(start, wanted.length) };
    }
  }
  return null;
}

/** A very long one comes in pieces. */
export function sentencesOf(text: string): Sentence[] {
  const { plain, quote } = plainTextOf(text);
  return [...plain.matchAll(SENTENCE)].flatMap(({ 0: sentence, index: start }) =>
    [...sentence.matchAll(PIECE)].map(({ 0: piece, index }) => ({
      plain: piece,
      quote: quote(start + index, piece.length),
    })),
  );
}
