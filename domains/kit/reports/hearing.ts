import { type Clause, clausesOf } from './clauses.ts';
import { type Marked, mark } from './mentions.ts';
import { isDrill, type Stance, stanceAfter, stanceBefore, stanceIn, stanceOfAll } from './stance.ts';
import type { Topic, Vocabulary } from './vocabulary.ts';

/** What the words say of one topic. It has several places, or none, if they leave that open. */
export interface Point {
  topic: string;
  places: string[];
  stance: Stance;
}

export interface Hearing {
  points: Point[];
  /** Those that the words may be about, whatever the topic. */
  places: string[];
  /** Of a topic that the words do not name. */
  stance: Stance;
}

const TOPIC = /T\d+/g;
const PLACE = /P\d+/g;
const ONLY_A_PLACE = /^(?:(?:it|that|is|was|in|on|at|the|\d+) )*P\d+$/;
const NOT_THERE = /(?:^| )not (?:(?:in|on|at|the) )*(P\d+)$|(P\d+) (?:is|are|looks) (?:fine|ok|okay|safe|alright)$/;
const SPEAKER_THERE = /^(?:i am|we are|this is|calling from|i am calling from) (?:(?:in|on|at|the|here) )*P\d+$/;

const tokensOf = (text: string, kind: RegExp): string[] => text.match(kind) ?? [];
const unique = (ids: string[]): string[] => [...new Set(ids)];

/** Reads English by rule, a clause at a time. What the rules cannot be sure of is left `unclear`. */
export function hear(vocabulary: Vocabulary, text: string): Hearing {
  const marked = mark(vocabulary, text);
  const clauses = corrected(clausesOf(marked.text));
  const places = placesIn(marked, clauses);
  const points: Point[] = [];
  let latest: Point[] = [];
  const endsOf = (id: string): RegExp | undefined => vocabulary.topics.find((topic) => topic.id === id)?.ends;

  for (const [at, clause] of clauses.entries()) {
    const tokens = tokensOf(clause.text, TOPIC);
    const here = idsOf(marked, [{ ...clause, text: clause.text.replace(NOT_THERE, '') }]);
    if (tokens.length === 0) {
      for (const point of latest) follow(point, clause, here, endsOf(point.topic));
      continue;
    }
    const opening = points.length === 0 ? clauses.slice(0, at) : [];
    latest = tokens.map((token) => {
      const topic = marked.topics[Number(token.slice(1))] ?? '';
      const own = stanceIn({ ...clause, text: withoutPlaceDenied(clause.text) }, token, endsOf(topic));
      return { topic, places: here.length > 0 ? here : places, stance: opening.reduce(stanceBefore, own) };
    });
    points.push(...latest);
  }
  const drill = isDrill(clauses);
  return {
    points: merged(points).map((point) => (drill ? { ...point, stance: 'unsaid' } : point)),
    places,
    stance: stanceOfAll(clauses),
  };
}

/** "Fire in the galley not the lounge" denies no fire. */
function withoutPlaceDenied(text: string): string {
  return text.replace(/(?<=P\d+) not (?:(?:in|on|at|the) )*P\d+$/, '');
}

/** Lets a clause with no topic change the point before it. */
function follow(point: Point, clause: Clause, here: string[], ends: RegExp | undefined): void {
  const isElsewhere = here.length > 0 && !here.some((place) => point.places.includes(place));
  if (!isElsewhere) point.stance = stanceAfter(point.stance, clause, ends);
  else if (ONLY_A_PLACE.test(clause.text)) {
    // After a denial this may be where it really is, and otherwise it may be one more place.
    if (point.stance === 'not') Object.assign(point, { stance: 'unclear', places: here });
    else point.places = [...point.places, ...here];
  }
}

/** A place or a topic that comes straight after "I mean" or the like takes the place of the one before. */
function corrected(clauses: Clause[]): Clause[] {
  const result: Clause[] = [];
  for (const clause of clauses) {
    const [topic] = tokensOf(clause.text, TOPIC);
    const [place] = tokensOf(clause.text, PLACE);
    const adds = /(?:^| )(?:also|too|as well)(?: |$)/.test(clause.text) || SPEAKER_THERE.test(clause.text);
    const swap = (kind: RegExp, token: string): boolean => {
      const earlier = result.findLast(({ text }) => tokensOf(text, kind).length > 0);
      if (earlier) earlier.text = earlier.text.replace(kind, token);
      return earlier !== undefined;
    };
    if (clause.corrects && !adds && topic) {
      swap(TOPIC, 'X');
      if (place) swap(PLACE, 'X');
    } else if (clause.corrects && place && ONLY_A_PLACE.test(clause.text) && swap(PLACE, place)) continue;
    result.push({ ...clause });
  }
  return result;
}

function idsOf({ places }: Marked, clauses: Clause[]): string[] {
  return unique(
    clauses.flatMap(({ text }) => tokensOf(text, PLACE)).flatMap((token) => places[Number(token.slice(1))] ?? []),
  );
}

/** Where the speaker stands counts only if no other place is named. */
function placesIn(marked: Marked, clauses: Clause[]): string[] {
  const open = clauses.map((clause) => ({ ...clause, text: clause.text.replace(NOT_THERE, '') }));
  const others = idsOf(
    marked,
    open.filter(({ text }) => !SPEAKER_THERE.test(text)),
  );
  return others.length > 0 ? others : idsOf(marked, open);
}

/** One point for each topic and place. Words that say both that it is so and that it is not are unclear. */
function merged(points: Point[]): Point[] {
  const result: Point[] = [];
  for (const point of points) {
    const same = result.find(
      ({ topic, places }) =>
        topic === point.topic &&
        places.some((id) => point.places.includes(id)) === places.length + point.places.length > 0,
    );
    if (!same) result.push({ ...point });
    else {
      if (point.places.length < same.places.length) same.places = point.places;
      same.stance = together(same.stance, point.stance);
    }
  }
  return result;
}

function together(first: Stance, second: Stance): Stance {
  if (first === second || second === 'unsaid') return first;
  if (first === 'unsaid') return second === 'so' ? 'likely' : second;
  if (first === 'likely' && second === 'so') return 'so';
  return first === 'so' && second === 'likely' ? 'likely' : 'unclear';
}

const PRECEDENCE: Stance[] = ['so', 'likely', 'unclear', 'not', 'unsaid'];

/** The points that each call for a report, the weightiest first: by stance, and then in the vocabulary's order. */
export function ranked(topics: Topic[], points: Point[]): Point[] {
  const covers = (one: Point, other: Point): boolean =>
    ((one.stance !== 'not' && one.stance !== 'unsaid') || one.stance === other.stance) &&
    (topics.find(({ id }) => id === one.topic)?.covers ?? []).includes(other.topic) &&
    other.places.every((place) => one.places.includes(place));
  const order = ({ topic, stance }: Point): number =>
    PRECEDENCE.indexOf(stance) * topics.length + topics.findIndex(({ id }) => id === topic);
  return points.filter((point) => !points.some((other) => covers(other, point))).sort((a, b) => order(a) - order(b));
}
