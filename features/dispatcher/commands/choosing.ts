import { stemmer } from 'stemmer';
import { plainOf } from '../../../domains/kit/reports/words.ts';
import { inFigures } from './amounts.ts';

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const IDLE = new Set('the a an in on at to of for and it is with as by that this'.split(' '));

const termsOf = (text: string): string[] =>
  inFigures(plainOf(text).replace(/\b([a-z]) ?(\d+)\b/g, '$1_$2'))
    .split(' ')
    .filter((word) => /\w/.test(word) && !IDLE.has(word))
    .map((word) => stemmer(word));

/** Those whose names share most words with the text. With none shared, that is all of them. */
export function mostAlike<Item>(items: Item[], nameOf: (item: Item) => string, text: string): Item[] {
  const said = new Set(termsOf(text));
  const scores = items.map((item) => new Set(termsOf(nameOf(item)).filter((term) => said.has(term))).size);
  const best = Math.max(0, ...scores);
  return items.filter((_item, at) => scores[at] === best);
}

export function sharesWords(name: string, text: string): boolean {
  const said = new Set(termsOf(text));
  return termsOf(name).some((term) => said.has(term));
}

/** The index that "2", "option two" or "the second one" picks from a numbered list, or -1. */
export function numberIn(text: string): number {
  const plain = plainOf(text);
  const ordinal = new RegExp(
    `(?:^|the )(${ORDINALS.join('|')})(?: (?:one|option|choice|plan))?(?: [.,]| please|$)`,
  ).exec(plain);
  if (ordinal) return ORDINALS.indexOf(ordinal[1] ?? '');
  const [, number] =
    /(?:^|(?:option|number|choice|choose|pick|take|select) )(\d+)(?: [.,]| please|$)/.exec(inFigures(plain)) ?? [];
  return Number(number ?? 0) - 1;
}

/** The words before "because" or the like, and those after. */
export function splitReason(text: string): [order: string, reason: string | null] {
  const [order = '', ...rest] = text.split(
    /[,.;]?\s+(?:because(?: of)?|since|due to|reason:?|on the grounds that)\s+/i,
  );
  const reason = text
    .slice(order.length)
    .replace(/^[,.;]?\s+(?:because(?: of)?|since|due to|reason:?|on the grounds that)\s+/i, '');
  return [order, rest.length > 0 && reason.trim() !== '' ? reason.trim() : null];
}
