import { distance } from 'fastest-levenshtein';
import { NOBODY_HURT } from './hurt.ts';
import type { Term, Vocabulary } from './vocabulary.ts';
import { everywhere, isSlipFor, wordsOf } from './words.ts';

/** A text in which each topic is the word `T0`, `T1`, … and each place `P0`, `P1`, …, by its index in these lists. */
export interface Marked {
  text: string;
  topics: string[];
  /** Each has several ids if they share a name. */
  places: string[][];
}

interface Span {
  id: string;
  start: number;
  end: number;
}

/** Stands in for an idiom. */
const OTHER = 'X';
const LONGEST_NAME = 8;
/** A slip in one of these would turn a report into its opposite. */
const TELLING = 'nothing nobody never without false extinguished stopped patched cleared drill exercise'.split(' ');
const COMMON = new Set('the of to and a in on at room street avenue road lane base'.split(' '));

const isWord = (word: string): boolean => !/^[.,?]$/.test(word);
const namesOf = ({ id, label, words = [] }: Term): string[][] =>
  [id, label, ...words].map((name) => wordsOf(name).filter(isWord));

export function mark({ topics, places, idioms }: Vocabulary, text: string): Marked {
  const marked: Marked = { text: '', topics: [], places: [] };
  const typed = respell(wordsOf(text), topics, places);
  const placed = replace(typed, spansOf(typed, places, true), (ids) => `P${marked.places.push(ids) - 1}`);
  const words = placed
    .map((word) => (word === 's' ? 'is' : word))
    .join(' ')
    .replace(everywhere(NOBODY_HURT), ',')
    .split(' ');
  const spans = [...matchesOf(words, OTHER, idioms), ...spansOf(words, topics, false)];
  const name = ([id = OTHER]: string[]): string => (id === OTHER ? id : `T${marked.topics.push(id) - 1}`);
  marked.text = replace(words, spans, name).join(' ');
  return marked;
}

/** Whether the words have any name of these terms, as it is written and whatever they say of it. */
export function namedIn(terms: Term[], text: string): string[] {
  const words = wordsOf(text);
  const literal = terms.map(({ pattern: _pattern, ...term }) => term);
  const named: string[] = [];
  replace(words, spansOf(words, literal, false), (ids) => String(named.push(...ids)));
  return [...new Set(named)];
}

/** The places whose names are most like some of the words, to offer when none is named outright. */
export function placesLike(places: Term[], text: string): string[] {
  const words = wordsOf(text).filter((word) => isWord(word) && !COMMON.has(word));
  const isLike = (part: string): boolean =>
    words.some((word) => word === part || (part.length > 4 && word[0] === part[0] && distance(word, part) === 1));
  const scored = places.map((place) => ({
    id: place.id,
    score: Math.max(...namesOf(place).map((name) => name.filter(isLike).length)),
  }));
  const best = scored.reduce((most, { score }) => Math.max(most, score), 1);
  return scored.filter(({ score }) => score === best).map(({ id }) => id);
}

/** The words, with slips in the vocabulary's own words put right. */
export function respelled({ topics, places }: Vocabulary, text: string): string {
  const parts = text.toLowerCase().split(/([\p{L}'’]+)/u);
  return respell(parts, topics, places).join('');
}

function respell(words: string[], topics: Term[], places: Term[]): string[] {
  const ofPlaces = new Set(places.flatMap(namesOf).flat());
  const others = new Set([...TELLING, ...topics.flatMap(namesOf).flat()]);
  return words.map((word) => {
    if (ofPlaces.has(word) || others.has(word)) return word;
    const meant = [...others].find((known) => isSlipFor(word, known));
    return meant ?? [...ofPlaces].find((known) => isSlipFor(word, known, 6)) ?? word;
  });
}

/** Patterns come first. A name matches with or without its spaces. */
function spansOf(words: string[], terms: Term[], orPlural: boolean): Span[] {
  const ids = new Map<string, string[]>();
  for (const term of terms) {
    for (const name of new Set(namesOf(term).map((parts) => parts.join(''))))
      ids.set(name, [...(ids.get(name) ?? []), term.id]);
  }
  const named = words.flatMap((_word, start) => {
    const spans: Span[] = [];
    let name = '';
    for (const [offset, word] of words.slice(start, start + LONGEST_NAME).entries()) {
      if (word === '.' && name.endsWith('street')) continue;
      name += word;
      const found = ids.get(name) ?? (orPlural && word !== 's' ? ids.get(name.replace(/s$/, '')) : undefined);
      for (const id of found ?? []) spans.push({ id, start, end: start + offset + 1 });
    }
    return spans;
  });
  return [...terms.flatMap(({ id, pattern }) => matchesOf(words, id, pattern)), ...named];
}

function matchesOf(words: string[], id: string, pattern: RegExp | undefined): Span[] {
  const text = words.join(' ');
  return [...(pattern ? text.matchAll(everywhere(pattern)) : [])].map(({ index, 0: found }) => {
    const start = text.slice(0, index).split(' ').length - 1;
    return { id, start, end: start + found.split(' ').length };
  });
}

/** Of spans that overlap, the longest stands. `name` is given the ids of all that are exactly there, in their order. */
function replace(words: string[], spans: Span[], name: (ids: string[]) => string): string[] {
  const kept: Span[] = [];
  for (const span of spans.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    if (!kept.some(({ start, end }) => start < span.end && span.start < end)) kept.push(span);
  }
  return words.flatMap((word, at) => {
    const span = kept.find(({ start, end }) => start <= at && at < end);
    if (!span) return word;
    const same = spans.filter(({ start, end }) => start === at && end === span.end);
    return span.start === at ? name([...new Set(same.map(({ id }) => id))]) : [];
  });
}
