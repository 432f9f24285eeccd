import type { Clause } from './clauses.ts';
import { pattern, words } from './pattern.ts';

/** A place in a clause, with the words on either side. What stands before a verb decides whether it is asserted. */
export interface Site {
  clause: Clause;
  before: string;
  after: string;
}

/** "Those who have not left | were warned": what a relative clause negates ends with it. */
const RELATIVE = /\b(?:who|whose) \w+ .*?(?= (?:has|have|had|was|were|is|are)\b)/;

export function sitesOf(clause: Clause, wanted: RegExp): Site[] {
  // Most clauses hold no match, and these expressions are costly to copy.
  if (!wanted.test(clause.text)) return [];
  return [...clause.text.matchAll(new RegExp(wanted, 'g'))].map(({ index, 0: found }) => ({
    clause,
    before: `${clause.inherited} ${clause.text.slice(0, index)}`.replace(RELATIVE, '').trim(),
    after: clause.text.slice(index + found.length).trim(),
  }));
}

const NEGATOR = pattern(
  words(`not, no, never, nothing, nobody, none, neither, nor, zero, yet to, refus\\w+, declin\\w+, den(?:y|ies|ied),
    avoid\\w*, against, oppose\\w*, reject\\w*, object to, forbid\\w*, prevent\\w*, stop\\w*, fail(?:s|ed)? to, unable,
    false(?:ly)?, wrong(?:ly)?, untrue, incorrect(?:ly)?, mistaken(?:ly)?, retract, hold(?:ing)? off`),
);
const NEGATIVE_OBJECT = pattern(
  `^(?:to |out )?(?:so far |today )?${words('no, none, nothing, nobody, not yet, zero, 0(?! \\d)')}`,
);

export function isNegated({ before, after }: Site): boolean {
  return NEGATOR.test(before) || NEGATIVE_OBJECT.test(after);
}

const CONDITION = pattern(
  words('if, unless, until, whether, in case, provided, assuming, suppose, supposing, imagine, wish, pretend'),
  '^(?:had|were|should) (?:the|we|i|an?|it|they)',
);

/** A question or a supposition. */
export function isSupposed({ clause, before }: Site): boolean {
  return CONDITION.test(before) || /\?\W*$/.test(clause.quote);
}

const REPORTING = pattern(
  `(?<!\\b(?:i|we)(?: \\w+)? )${words(`thinks?, thought, believes?, assumes?, assumed, claims?, claimed, wants?, wanted,
    demand(?:s|ed|ing)?, insist(?:s|ed|ing)?, urg(?:es|ed|ing), suggest(?:s|ed), ask(?:s|ed|ing), rumou?r\\w*, expects?`)}`,
);

/** Somebody else's belief or wish, which the speaker only passes on. */
function isAttributed({ before }: Site): boolean {
  return REPORTING.test(before);
}

export function isAsserted(site: Site): boolean {
  return !isNegated(site) && !isSupposed(site) && !isAttributed(site);
}
