import { pattern, words } from './pattern.ts';

export interface Clause {
  /** In lower case, with contractions written out and no punctuation. */
  text: string;
  /** What has scope over it from earlier clauses: "it will be drafted" for the "sent" of "… and sent". */
  inherited: string;
  /** Its whole sentence, normalised likewise. */
  sentence: string;
  /** Its whole sentence as written. */
  quote: string;
}

/** A longer run without a full stop is read in pieces, which keeps the time linear in the length of the text. */
const SENTENCE = /\S.{0,600}?(?:[.!?]+["'”’)]*(?=\s|$)|$)|\S.{0,600}(?=\s)|\S{1,600}/gm;

const LEAD_LENGTH = 120;

const JOINT = words(`and, but, so(?! far), because, since, while, whereas, (?:al)?though, however, then, therefore,
  if, unless, until, once, as soon as, provided, now that, which`);

/** Clauses end at punctuation and before a conjunction, but not inside a list such as "no alert, notice or warning". */
const BOUNDARY = new RegExp(
  `[;()—–]|:(?! *(?:\\d|no\\b|none|zero|not\\b))| - |,(?!\\d| \\w+,? n?or )|(?<!\\bat|even) (?=${JOINT} )`,
);

const REWRITES: [RegExp, string][] = [
  [/[’‘]/g, "'"],
  [/\b(?:can't|cannot)\b/g, 'can not'],
  [/\bwon't\b/g, 'will not'],
  [/n't\b/g, ' not'],
  [/'ve\b/g, ' have'],
  [/'ll\b/g, ' will'],
  [/'re\b/g, ' are'],
  [/'m\b/g, ' am'],
  [/'d\b/g, ' would'],
  [/\blet's\b/g, 'let us'],
  [/'s(?= (?:already |just |now )?(?:been|gone)\b)/g, ' has'],
  [/\b(it|that|there|he|she|what)'s\b/g, '$1 is'],
  [/'s\b/g, ''],
  [/\bno[ -]one\b/g, 'nobody'],
  // These hold a negative word and negate nothing.
  [/\b(?:no|without(?: a)?|beyond) (?:doubt|question)\b|\bmake no mistake\b/g, 'certainly'],
  [/\bnot only\b|\b(?:do not|no need to) (?:worry|panic|forget)\b|\bwithout (?:delay|fail)\b/g, ''],
];

export function normalise(text: string): string {
  return bare(spelledOut(text));
}

function spelledOut(text: string): string {
  return REWRITES.reduce((result, [from, to]) => result.replace(from, to), text.normalize('NFKC').toLowerCase());
}

function bare(text: string): string {
  return text
    .replace(/\p{Cf}/gu, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** A clause that opens with a participle shares the subject and the auxiliaries of the one before. */
const ELLIPTICAL = pattern(`^(?:and |or |then )*(?:\\w+ly )?${words('\\w+ed, sent, broadcast, told, put, read')}`);

/** So does one that goes on with an infinitive: "he wants us to skip the vote | and send a car". */
function continues(part: string, lead: string): boolean {
  const hasOwnSubject = /^\w+ (?:the|an?|i|we|you|it|they|he|she|all|no\w*)\b/.test(part);
  return (
    ELLIPTICAL.test(part) || (/^(?:and|or) /.test(part) && !hasOwnSubject && /\b(?:us|me|them|not) to \w/.test(lead))
  );
}

export function clausesOf(text: string): Clause[] {
  return [...text.matchAll(SENTENCE)].flatMap(([quote]) => {
    const parts = spelledOut(quote).split(BOUNDARY).map(bare).filter(Boolean);
    const sentence = parts.join(' ');
    let lead = '';
    return parts.map((part) => {
      const inherited = continues(part, lead) ? lead : '';
      lead = `${inherited} ${part}`.trim().slice(-LEAD_LENGTH);
      return { text: part, inherited, sentence, quote: quote.trim() };
    });
  });
}
