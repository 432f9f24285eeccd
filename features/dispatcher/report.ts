import { REPORT_LIMITS } from '../../domains/kit/reports/events.ts';
import { type Hearing, hear, type Point, ranked } from '../../domains/kit/reports/hearing.ts';
import { hurtIn } from '../../domains/kit/reports/hurt.ts';
import { placesLike } from '../../domains/kit/reports/mentions.ts';
import { PRESENT } from '../../domains/kit/reports/reading.ts';
import { labelOf, type Vocabulary } from '../../domains/kit/reports/vocabulary.ts';
import { plainOf } from '../../domains/kit/reports/words.ts';
import { agrees, doesNotKnow, opensWith, type Prompt, readBack, refuses, withoutOpening } from './answers.ts';
import { type Awaits, type DraftReport, MOST_CHOICES, MOST_FURTHER_REPORTS } from './shapes.ts';
import { type Panel, understand } from './understand.ts';

// Taking a report: what, where, whether it is so, and whether anyone is hurt.

type Claim = DraftReport['further'][number];

const HURT = { yes: 'Somebody is hurt.', no: 'Nobody is hurt.', unknown: 'It is not known whether anyone is hurt.' };

/** An answer that only gives a place, or says that the place is wrong. */
const SOMEWHERE = /^(?:but )?(?:it is )?(?:in|on|at)(?: \w+){1,4}(?: \.)?$|\b(?:place|address|location|street|room)\b/;

const sole = (ids: string[]): string | null => (ids.length === 1 ? (ids[0] ?? null) : null);
const claimOf = ({ topic, places, stance }: Point): Claim => ({ topic, place: sole(places), present: PRESENT[stance] });

function hurtOf(text: string): DraftReport['hurt'] {
  const hurt = hurtIn(text);
  return hurt === null ? null : hurt ? 'yes' : 'no';
}

/** What is only asked about, or denied of no place, is taken up only if the words hold nothing else. */
function claimsIn({ topics }: Vocabulary, { points }: Hearing): Claim[] {
  return ranked(topics, points)
    .filter(({ stance, places }, at) => at === 0 || (stance !== 'unsaid' && (stance !== 'not' || places.length > 0)))
    .map(claimOf)
    .slice(0, 1 + MOST_FURTHER_REPORTS);
}

export function beginReport(vocabulary: Vocabulary, text: string, hearing: Hearing): DraftReport {
  const [first = { topic: null, place: sole(hearing.places), present: null }, ...further] = claimsIn(
    vocabulary,
    hearing,
  );
  return { kind: 'report', ...first, hurt: hurtOf(text), text, further };
}

/** The report once the caller has answered. It is the same object if the answer told nothing. */
export async function amendReport(
  vocabulary: Vocabulary,
  report: DraftReport,
  { awaits, text }: { awaits: Awaits; text: string },
  panel: Panel,
): Promise<DraftReport> {
  const amended = { ...report, ...(await changesIn(vocabulary, report, awaits, text, panel)) };
  if (JSON.stringify(amended) === JSON.stringify(report)) return report;
  const isBare = awaits === 'hurt' && (agrees(text) || refuses(text) || amended.hurt === 'unknown');
  return isBare ? amended : { ...amended, text: joined(report.text, text) };
}

async function changesIn(
  vocabulary: Vocabulary,
  report: DraftReport,
  awaits: Awaits,
  text: string,
  panel: Panel,
): Promise<Partial<DraftReport>> {
  if (awaits === 'present' && (agrees(text) || refuses(text))) return { present: agrees(text) };
  if (awaits === 'hurt' && (agrees(text) || refuses(text))) return { hurt: agrees(text) ? 'yes' : 'no' };
  const chosen = vocabulary.topics.find(({ label }) => plainOf(label) === plainOf(text).replace(/ \.$/, ''));
  if (chosen) return { topic: chosen.id, present: true };

  const words = withoutOpening(text);
  const ruled = hear(vocabulary, words);
  const isUnplaced = ruled.points.length === 0 && ruled.places.length !== 1;
  if (
    isUnplaced &&
    report.place !== null &&
    awaits !== 'topic' &&
    (ruled.places.length > 1 || SOMEWHERE.test(plainOf(words))) &&
    !(awaits === 'hurt' && opensWith(text))
  )
    return { place: null };
  const mayBeTopic = awaits === 'topic' || (awaits === 'correction' && isUnplaced && hurtIn(text) === null);
  const needsModel = mayBeTopic || (awaits !== 'hurt' && ruled.points.length > 0);
  const hearing = needsModel ? await understand(vocabulary, words, panel) : ruled;
  const claims = claimsIn(vocabulary, hearing);
  const hurt = hurtOf(text);
  if (awaits === 'hurt') return answerOnHurt(vocabulary, report, text, claims, hearing);

  const [first, ...further] = claims;
  const place =
    first?.place ?? sole(hearing.places) ?? (awaits === 'place' ? guessedPlace(vocabulary, words, hearing) : null);
  const changes = { ...(place && { place }), ...(hurt && { hurt }) };
  const isOfInjury = hurt === 'yes' && report.topic !== null && isMedical(vocabulary, first?.topic);
  if (first && !isOfInjury) {
    const isAdded = report.topic !== null && /\b(?:also|too|as well|another)\b/i.test(text);
    if (isAdded) return { further: furtherOf(report, claims) };
    return { ...changes, topic: first.topic, present: first.present, further: furtherOf(report, further) };
  }
  if (awaits === 'present') return { ...changes, present: doesNotKnow(text) ? null : opensWith(text) };
  // Words such as "it is out now" put the claim in doubt, and so it is asked about.
  const mayUndo =
    hearing.stance !== 'so' &&
    !hurt &&
    !doesNotKnow(text) &&
    !refuses(text) &&
    !/ not (?:\w+ )?\w+$/.test(plainOf(words));
  const isHurtOpen = awaits === 'correction' && !hurt && /\b(?:hurt|injured|injuries)\b/i.test(text);
  return { ...changes, ...(mayUndo && !place && { present: null }), ...(isHurtOpen && { hurt: null }) };
}

/** An answer may name where the injured are, or what ails them, and that changes nothing else. "No, the lounge" does. */
function answerOnHurt(
  vocabulary: Vocabulary,
  report: DraftReport,
  text: string,
  claims: Claim[],
  hearing: Hearing,
): Partial<DraftReport> {
  const told = hurtOf(text);
  const opening = opensWith(text);
  const own = claims.find(({ topic }) => topic === report.topic);
  const others = claims.filter(({ topic }) => topic !== report.topic);
  const covered = vocabulary.topics.find(({ id }) => id === report.topic)?.covers ?? [];
  // An injury needs no report of its own, whatever the vocabulary calls it.
  const injury = hear(vocabulary, 'injured').points[0]?.topic;
  const further = furtherOf(
    report,
    others
      .filter(({ topic, present }) => present && !covered.includes(topic ?? '') && topic !== injury)
      .map((claim) => ({ ...claim, place: claim.place ?? report.place })),
  );
  const undone = own && own.present !== report.present && { present: own.present };
  if (told ?? opening) return { ...undone, hurt: told ?? 'yes', further };
  if (doesNotKnow(text)) return { ...undone, hurt: 'unknown', further };

  const place = sole(hearing.places);
  const other = others.find(({ topic }) => !isMedical(vocabulary, topic));
  if (other || (place && place !== report.place)) return { ...other, place: place ?? report.place };
  if (undone) return undone;
  if (opening === false) return { hurt: 'no' };
  return hearing.stance === 'so' || hearing.stance === 'unsaid' ? {} : { present: null };
}

/** Asked where, a caller may give half a name, such as "Salt". The read-back has the whole. */
function guessedPlace({ places }: Vocabulary, words: string, hearing: Hearing): string | null {
  const isShort =
    plainOf(words).split(' ').length <= 3 && !/\b(?:street|st|road|rd|avenue|ave|lane|room)\b/i.test(words);
  return isShort && hearing.stance === 'so' && hearing.places.length === 0 ? sole(placesLike(places, words)) : null;
}

function isMedical({ topics }: Vocabulary, topic: string | null | undefined): boolean {
  return topics.some(({ id, medical }) => id === topic && medical);
}

function furtherOf({ further }: DraftReport, more: Claim[]): Claim[] {
  const isNew = (claim: Claim): boolean =>
    !further.some(({ topic, place }) => topic === claim.topic && place === claim.place);
  return [...further, ...more.filter(isNew)].slice(0, MOST_FURTHER_REPORTS);
}

/** If the words are too long for one report, the middle gives way, and shows that it has. */
function joined(earlier: string, later: string): string {
  const half = REPORT_LIMITS.textLength / 2 - 2;
  const whole = `${earlier}${/[.!?]$/.test(earlier) ? '' : '.'} ${later}`;
  if (whole.length <= REPORT_LIMITS.textLength) return whole;
  return `${whole.slice(0, half)} … ${whole.slice(-half)}`.replace(/\p{Surrogate}/gu, '');
}

/** The next of the things that the caller spoke of, if there is one. */
export function nextReport({ further: [next, ...further], ...report }: DraftReport): DraftReport | null {
  return next ? { ...report, ...next, hurt: next.place === report.place ? report.hurt : null, further } : null;
}

/** Asks for the first thing that is missing, and reads the report back once nothing is. */
export function promptForReport(vocabulary: Vocabulary, report: DraftReport, lastWords: string): Prompt {
  const { topics, places } = vocabulary;
  const topic = topics.find(({ id }) => id === report.topic);
  const place = places.find(({ id }) => id === report.place);
  if (!topic) {
    const say = place ? `${place.label}. What is happening there?` : 'What is happening?';
    return { awaits: 'topic', say, choices: topics.slice(0, MOST_CHOICES).map(({ label }) => label) };
  }
  const what = topic.label.toLowerCase();
  if (!place) {
    const alike = [hear(vocabulary, lastWords).places, placesLike(places, lastWords), places.map(({ id }) => id)];
    const offered = alike.find(({ length }) => length > 0 && length <= MOST_CHOICES) ?? [];
    const say = report.present ? `${topic.label}. Where is it?` : `You spoke of ${what}. Where do you mean?`;
    return { awaits: 'place', say, choices: [...offered.map((id) => labelOf(places, id)), 'Cancel'] };
  }
  if (report.present === null) {
    const say = `You spoke of ${what}, ${place.label}. Is that really happening now?`;
    return { awaits: 'present', say, choices: ['Yes', 'No', 'Cancel'] };
  }
  const claim = report.present
    ? `${topic.label}, ${place.label}.`
    : `No ${what}, ${place.label}: there is none, or it is over.`;
  if (report.present && !topic.medical && report.hurt === null)
    return { awaits: 'hurt', say: `${claim} Is anyone hurt?`, choices: ['Yes', 'No', 'I do not know'] };
  const hurt = report.hurt !== null && !topic.medical ? ` ${HURT[report.hurt]}` : '';
  return readBack(`I have: ${claim}${hurt}`, 'Shall I file that?');
}
