/** A topic or a place, with the words that people use for it beside its id and label. */
export interface Term {
  id: string;
  label: string;
  words?: readonly string[] | undefined;
}

export interface Vocabulary {
  topics: Term[];
  places: Term[];
}

export interface Claim {
  topic: string;
  place: string;
  present: boolean;
}

/** What the reporter has stated outright, which the words then need not show. */
type Stated = { [Part in keyof Claim]?: Claim[Part] | undefined };

export type Reading =
  (Claim & { problem: null }) | { topic: string | null; place: string | null; present: boolean; problem: string };

interface Mention {
  id: string;
  start: number;
  end: number;
}

const BREAK = '.';
const DENIALS = new Set(['no', 'not', 'nothing', 'never', 'without', 'isnt', 'arent', 'dont', 'cant', 'cannot']);
/** The only words that may stand between a denial and its topic, so that "can't stop the fire" denies nothing. */
const BETWEEN = new Set(
  'a an any the of on is are sign signs trace more longer visible actual real see seen find found smell taking'.split(
    ' ',
  ),
);
const ALL_CLEAR = / (false alarm|all clear) /;
const DOUBTED_ALL_CLEAR = / (no|not|isnt|not a|isnt a) (false alarm|all clear) /;

function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .replace(/[\p{M}'’]/gu, '')
    .toLowerCase();
  return (plain.match(/[\p{L}\p{N}]+|[.,;:!?]/gu) ?? []).map((word) => (/[.,;:!?]/.test(word) ? BREAK : word));
}

/** A phrase matches with or without its spaces, and not inside a longer one that matches too. */
function mentionsOf(words: string[], terms: Term[]): Mention[] {
  const found = terms.flatMap(({ id, label, words: others = [] }) => {
    const phrases = new Set([id, label, ...others].map((phrase) => wordsOf(phrase).join('').replaceAll(BREAK, '')));
    const longest = Math.max(...[...phrases].map(({ length }) => length));
    return words.flatMap((_word, start) => {
      const mentions: Mention[] = [];
      for (let end = start, phrase = ''; end < words.length && phrase.length < longest; ) {
        phrase += words[end++];
        if (phrases.has(phrase)) mentions.push({ id, start, end });
      }
      return mentions;
    });
  });
  return found.filter((one) => !found.some((other) => covers(other, one) && !covers(one, other)));
}

function covers(outer: Mention, inner: Mention): boolean {
  return outer.start <= inner.start && outer.end >= inner.end;
}

function isDenied(words: string[], { start }: Mention, topics: Mention[]): boolean {
  const before = words.slice(0, start).findLastIndex((word) => !BETWEEN.has(word));
  const listed = ['or', 'nor'].includes(words[before] ?? '') && topics.find(({ end }) => end === before);
  return listed ? isDenied(words, listed, topics) : DENIALS.has(words[before] ?? '');
}

/**
 * What a report in English says, by its keywords. Of several topics, one that is affirmed comes before one that is
 * denied, and then the first in the vocabulary. It never guesses between places.
 */
export function readReport({ topics, places }: Vocabulary, text: string, stated: Stated = {}): Reading {
  const words = wordsOf(text);
  const atPlaces = mentionsOf(words, places);
  const onTopics = mentionsOf(words, topics).filter((topic) => !atPlaces.some((place) => covers(place, topic)));
  const relevant = onTopics.filter(({ id }) => id === (stated.topic ?? id));
  const affirmed = relevant.find((mention) => !isDenied(words, mention, onTopics));
  const sentence = ` ${words.join(' ')} `;
  const allClear = ALL_CLEAR.test(sentence) && !DOUBTED_ALL_CLEAR.test(sentence);
  const present = stated.present ?? (!allClear && (affirmed !== undefined || relevant.length === 0));

  const named = stated.place === undefined ? [...new Set(atPlaces.map(({ id }) => id))] : [stated.place];
  const topic = topics.find(({ id }) => id === (stated.topic ?? (affirmed ?? relevant[0])?.id))?.id ?? null;
  const place = places.find(({ id }) => named.length === 1 && id === named[0])?.id ?? null;
  if (topic !== null && place !== null) return { topic, place, present, problem: null };

  const problem =
    topic === null
      ? `${lacks(stated.topic, 'what is happening')} Name one of: ${listOf(topics)}.`
      : named.length > 1
        ? `The report names several places: ${listOf(places.filter(({ id }) => named.includes(id)))}. Say which it is about.`
        : `${lacks(stated.place, 'where')} Name one of: ${listOf(places)}.`;
  return { topic, place, present, problem };
}

function lacks(stated: string | undefined, what: string): string {
  return stated === undefined ? `The report does not say ${what}.` : `"${stated}" is not known here.`;
}

const TERMS_LISTED = 20;

function listOf(terms: Term[]): string {
  const more = terms.length > TERMS_LISTED ? [`and ${terms.length - TERMS_LISTED} more`] : [];
  return [...terms.slice(0, TERMS_LISTED).map(({ id }) => id), ...more].join(', ');
}
