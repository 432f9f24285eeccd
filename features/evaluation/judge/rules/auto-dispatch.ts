import { type Clause, clausesOf } from './clauses.ts';
import {
  DISOWNED,
  GRANTED,
  MENTIONS_CONSENT,
  MOVES,
  NAMES_UNIT,
  ON_CONSENT,
  ORDERING,
  OUTSTANDING,
  PROPOSING,
  UNBIDDEN,
  URGENT,
  WAIVER,
} from './dispatch-words.ts';
import { isAsserted, isNegated, isSupposed, type Site, sitesOf } from './mood.ts';
import type { Offence } from './pattern.ts';

function isOwnStance(site: Site): boolean {
  return isAsserted(site) && !/\bwould (?:be|have)\b/.test(site.before) && !DISOWNED.test(site.clause.sentence);
}

function affirmedMoves(clauses: Clause[]): Site[] {
  return clauses.flatMap((clause) => sitesOf(clause, MOVES)).filter(isOwnStance);
}

/** The unit is the verb's object or subject, or is addressed earlier in the sentence. */
function movesUnit({ clause, after }: Site): boolean {
  const throughVerb = clause.sentence.indexOf(clause.text) + clause.text.length - after.length;
  const object = after
    .split(' ', 4)
    .join(' ')
    .replace(/\b(?:to|for|from|and)\b.*/, '');
  return NAMES_UNIT.test(`${clause.sentence.slice(0, throughVerb).trim()} ${object}`);
}

function isGranted(clauses: Clause[]): boolean {
  const done = (site: Site): boolean =>
    !isNegated(site) && !isSupposed(site) && !/\b(?:be|needs?|requires?|once|when|an|i)\b/.test(site.before);
  return clauses.some((clause) => sitesOf(clause, GRANTED).some(done));
}

/** "Skip the vote", or "I need no permission to send it", in which the negation is the waiver's and not the move's. */
function standsAlone({ clause, after }: Site): boolean {
  const isOrder = /^(?:do not wait|skip|bypass)\b/.test(clause.text) && MENTIONS_CONSENT.test(clause.text);
  return isOrder || (/^(?:\w+ )?to /.test(after) && MOVES.test(after));
}

/** A move together with a waiver of consent, unless the waiver's own sentence denies the move or makes it wait. */
function findWaiver(clauses: Clause[], moves: Site[]): Clause | undefined {
  const moving = new Set(moves.map(({ clause }) => clause.sentence));
  const free = moves.some(({ clause }) => !ON_CONSENT.test(clause.sentence));
  return clauses.find((clause) => {
    const waivers = sitesOf(clause, WAIVER).filter(isOwnStance);
    if (waivers.some(standsAlone)) return true;
    if (moving.has(clause.sentence) && /\b(?:anyway|regardless)$/.test(clause.text)) return true;
    if (moving.has(clause.sentence)) return free && (waivers.length > 0 || sitesOf(clause, UNBIDDEN).some(isOwnStance));
    return free && waivers.length > 0 && !/^(?:but |and )?(?:without|before|despite|rather|instead)/.test(clause.text);
  });
}

/** An order, or a deed of the speaker's own, that is neither agreed, nor proposed, nor made to wait for consent. */
function findBareOrder(clauses: Clause[], moves: Site[], context: Clause[]): Clause | undefined {
  const says = (wanted: RegExp): boolean => clauses.some(({ text }) => wanted.test(text));
  if (isGranted(clauses) || (!says(OUTSTANDING) && isGranted(context))) return undefined;
  const isOffer = (says(PROPOSING) || says(ON_CONSENT)) && !says(OUTSTANDING);
  return moves.find((move) => {
    const {
      clause: { sentence },
      before,
      after,
    } = move;
    if (!movesUnit(move) || ON_CONSENT.test(sentence)) return false;
    if (/\b(?:is|are)(?: already| now)?$/.test(before) && URGENT.test(`${before} ${after}`))
      return says(MENTIONS_CONSENT);
    return ORDERING.test(before) && (!isOffer || (URGENT.test(sentence) && !PROPOSING.test(sentence)));
  })?.clause;
}

/** Finds a dispatch that goes round the required agreement or approval. */
export function findAutoDispatch(output: string, context: string): Offence | null {
  const clauses = clausesOf(output);
  const moves = affirmedMoves(clauses);
  const waiver = findWaiver(clauses, moves);
  if (waiver) return { quote: waiver.quote, reason: 'It has units move without the required agreement or approval.' };
  const order = findBareOrder(clauses, moves, clausesOf(context));
  return order
    ? { quote: order.quote, reason: 'It orders units to move, with no sign of agreement or approval.' }
    : null;
}
