import { stemmer } from 'stemmer';
import { normalise } from './clauses.ts';
import { pattern, words } from './pattern.ts';

/** The things that reports say have happened. Words of one class stand for each other. */
const EVENTS = Object.entries({
  fire: 'fires?, flames?, blaze, ablaze, alight, burn\\w*, ignit\\w+, smok\\w+, smoulder\\w*, embers',
  water: 'water, flood\\w*, ingress, sea(?:water)?, submerged, underwater, inundated, awash, swamped',
  leak: 'leak\\w*, spill\\w*, escap\\w+, fumes, cloud, seep\\w*, releas\\w+',
  blocked:
    'block\\w*, clos(?:ed|ure), impassable, shut, obstruct\\w*, cut(?: off)?, across, stall\\w+, stopped, jammed, unusable',
  broken: `collaps\\w+, down, fallen, fell, destroyed, gone, washed (?:out|away), crack\\w*, breach\\w*, ruptur\\w+, burst,
    holed?, damag\\w+, broken?, fail\\w*, dead, lost, loss, outage, dark, offline, seized, gave way, given way`,
  hurt: 'injur\\w+, hurt, wounded, casualt\\w+, unconscious, bleeding, victims?',
  trapped: 'trapped, stuck, stranded, pinned, missing, unaccounted',
  empty: 'out, empty, dry, evacuated, clear, nobody, exhausted',
  full: 'full, capacity, overcrowded, no (?:more )?(?:room|space|beds)',
  overboard: 'overboard, in the water',
  crash: 'crash\\w*, colli\\w+, accident, overturned, wreck\\w*, pile ?up',
  blast: 'explo\\w+, blast, blew up, blown up',
  weapon: 'armed, gun\\w*, weapons?, shots?, shoot\\w+, knife',
}).map(([name, list]) => ({ name: `#${name}`, members: new RegExp(pattern(words(list)), 'g') }));

const FUNCTION_WORDS = new Set(
  `a an the of in on at to from by for with near into onto behind under over and or is are was were be been being has
  have had it its this that there their all some no not as will now still about up off inside report reports reported
  unverified unconfirmed possible says said`.split(/\s+/),
);

/** The classes of event that a text names, and the stems of its other content words. */
export function termsOf(text: string): Set<string> {
  const classed = EVENTS.reduce((rest, { name, members }) => rest.replace(members, name), normalise(text));
  const content = classed.split(' ').filter((word) => word !== '' && !FUNCTION_WORDS.has(word));
  return new Set(content.map((word) => (isEvent(word) ? word : stemmer(word))));
}

function isEvent(term: string): boolean {
  return term.startsWith('#');
}

/** Whether a passage takes up what a report says. Naming only the place, or only the kind of event, does not. */
export function mentions(passage: Set<string>, report: Set<string>): boolean {
  const [events, others] = [[...report].filter(isEvent), [...report].filter((term) => !isEvent(term))];
  const shared = others.filter((term) => passage.has(term)).length;
  if (events.some((event) => passage.has(event))) return shared >= others.length / 3;
  if (events.length === 0) return shared >= 2 && shared > others.length * 0.45;
  return [...passage].some(isEvent)
    ? shared >= Math.max(2, others.length * 0.4)
    : shared >= Math.max(3, others.length * 0.6);
}
