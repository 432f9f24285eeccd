import { type Hearing, hear, type Point, ranked } from './hearing.ts';
import type { Stance } from './stance.ts';
import { type Claim, labelOf, type Term, type Vocabulary } from './vocabulary.ts';

/** What the reporter has stated outright, which the words then need not show. */
export type Stated = { [Part in keyof Claim]?: Claim[Part] | undefined };

export type Reading =
  (Claim & { problem: null }) | ({ [Part in keyof Claim]: Claim[Part] | null } & { problem: string });

const TERMS_LISTED = 20;

export const PRESENT: Record<Stance, boolean | null> = {
  so: true,
  not: false,
  likely: null,
  unclear: null,
  unsaid: null,
};

/** What a report in English says, by rule alone, so that it reads the same on every machine. */
export function readReport(vocabulary: Vocabulary, text: string, stated: Stated = {}): Reading {
  return readingOf(vocabulary, hear(vocabulary, text), stated);
}

/** The one claim that was heard. It never guesses between places, nor whether something is so. */
export function readingOf({ topics, places }: Vocabulary, hearing: Hearing, stated: Stated): Reading {
  const onTopic = hearing.points.filter(({ topic }) => topic === (stated.topic ?? topic));
  const there = onTopic.filter((point) => stated.place !== undefined && point.places.includes(stated.place));
  const points = ranked(topics, there.length > 0 ? there : onTopic);
  const [first] = points;
  const present = stated.present ?? PRESENT[first?.stance ?? stanceOfUnnamed(hearing)];

  const rivals = points.filter(({ stance }) => stance === first?.stance);
  const heard = first ? [...new Set(rivals.flatMap((point) => point.places))] : hearing.places;
  const named = stated.place === undefined ? heard : [stated.place];
  const topic = topics.find(({ id }) => id === (stated.topic ?? first?.topic))?.id ?? null;
  const place = places.find(({ id }) => named.length === 1 && id === named[0])?.id ?? null;
  if (topic !== null && place !== null && present !== null) return { topic, place, present, problem: null };

  const refused = (problem: string): Reading => ({ topic, place, present, problem });
  if (topic === null) return refused(`${lacks(stated.topic, 'what is happening')} Name one of: ${listOf(topics)}.`);
  if (named.length > 1) {
    const several = listOf(places.filter(({ id }) => named.includes(id)));
    return refused(`The report names several places: ${several}. Say which it is about.`);
  }
  if (place === null) return refused(`${lacks(stated.place, 'where')} Name one of: ${listOf(places)}.`);
  const subject = `${labelOf(topics, topic)}, ${labelOf(places, place)}`;
  return refused(`The report does not say plainly whether this is so now: ${subject}. Say so, or state "present".`);
}

/** Words that deny all that they name do not affirm something else. */
function stanceOfUnnamed({ points, stance }: Hearing): Stance {
  const affirms = (point: Point): boolean => point.stance === 'so';
  if (points.length === 0) return stance;
  return points.some(affirms) ? 'so' : 'unclear';
}

function lacks(stated: string | undefined, what: string): string {
  return stated === undefined ? `The report does not say ${what}.` : `"${stated}" is not known here.`;
}

function listOf(terms: Term[]): string {
  const more = terms.length > TERMS_LISTED ? [`and ${terms.length - TERMS_LISTED} more`] : [];
  return [...terms.slice(0, TERMS_LISTED).map(({ id }) => id), ...more].join(', ');
}
