import { type Hearing, hear, type Point } from '../../domains/kit/reports/hearing.ts';
import { namedIn, respelled } from '../../domains/kit/reports/mentions.ts';
import type { Stance } from '../../domains/kit/reports/stance.ts';
import { statementOf, type Topic, type Vocabulary } from '../../domains/kit/reports/vocabulary.ts';
import type { Belief, Reader, Statement } from './readers/reader.ts';

/** Below this, the model does not bear the rules out, and the caller is asked. */
const DOUBTFUL = 0.1;
/** What the model needs to name a topic that the rules did not find, or to bear out one that they found likely. */
const LIKELY = 0.7;
/** What it needs to settle that something is so, where the rules could not. */
const SURE = 0.95;
const NO_BELIEF: Belief = { affirms: 0, denies: 0 };

/** Asks the first of some models that answers. */
export class Panel {
  #readers: Reader[];
  #answered: Reader | undefined;
  readonly #onFailure: (reader: Reader, error: unknown) => void;

  constructor(readers: Reader[], onFailure: (reader: Reader, error: unknown) => void) {
    this.#readers = readers;
    this.#onFailure = onFailure;
  }

  get readBy(): Reader['kind'] | 'rules' {
    return this.#answered?.kind ?? 'rules';
  }

  /** By the statements' ids, or null if no model answers. */
  async weigh(words: string, statements: Statement[]): Promise<Map<string, Belief> | null> {
    for (const reader of this.#readers) {
      try {
        const beliefs = await reader.weigh(words, statements);
        this.#answered = reader;
        return new Map(statements.map(({ id }, at) => [id, beliefs[at] ?? NO_BELIEF]));
      } catch (error) {
        this.#onFailure(reader, error);
        this.#readers = this.#readers.filter((other) => other !== reader);
      }
    }
    return null;
  }

  /** The statement that the words most likely affirm, or all in a tie. None, if a rival that is not akin is likely too. */
  async pick(words: string, statements: Statement[], areAkin = (_a: string, _b: string) => false): Promise<string[]> {
    const beliefs = statements.length > 0 ? await this.weigh(words, statements) : null;
    const likely = [...(beliefs ?? [])].filter(([, { affirms, denies }]) => affirms > LIKELY && denies < DOUBTFUL);
    const most = Math.max(...likely.map(([, { affirms }]) => affirms));
    const best = likely.filter(([, { affirms }]) => affirms === most).map(([id]) => id);
    return likely.every(([id]) => best.some((one) => one === id || areAkin(one, id))) ? best : [];
  }
}

const statementsOf = (topics: Topic[]): Statement[] =>
  topics.map((topic) => ({ id: topic.id, text: statementOf(topic) }));

/**
 * What the rules hear, checked and filled in by a model. The model can never turn a reading into its opposite, nor
 * name a place: where it disagrees with the rules, the point becomes unclear.
 */
export async function understand(vocabulary: Vocabulary, text: string, panel: Panel): Promise<Hearing> {
  const hearing = hear(vocabulary, text);
  const words = respelled(vocabulary, text);
  const named = vocabulary.topics.filter(({ id }) =>
    hearing.points.some(({ topic, stance }) => topic === id && stance !== 'unsaid'),
  );
  const beliefs = named.length > 0 ? await panel.weigh(words, statementsOf(named)) : new Map<string, Belief>();
  if (!beliefs) return hearing;
  const points = hearing.points.map((point) => {
    const alone = hearing.points.every((other) => other === point || other.topic !== point.topic);
    return { ...point, stance: checked(point.stance, beliefs.get(point.topic) ?? NO_BELIEF, alone) };
  });
  const isRead = points.some(({ stance }) => stance === 'so' || stance === 'not' || stance === 'unsaid');
  if (isRead || hearing.stance === 'unsaid' || hearing.stance === 'not') return { ...hearing, points };

  return { ...hearing, points: await withUnnamed(vocabulary, words, { ...hearing, points }, beliefs, panel) };
}

/** The points, and any that the model finds in words that no topic's list has. */
async function withUnnamed(
  { topics }: Vocabulary,
  words: string,
  { points, places }: Hearing,
  beliefs: Map<string, Belief>,
  panel: Panel,
): Promise<Point[]> {
  const coveredBy = (id: string): readonly string[] => topics.find((topic) => topic.id === id)?.covers ?? [];
  const heard = points.map(({ topic }) => topic);
  // A topic's word that made no point was in an idiom, or was taken back, so "fire door" tells of no smoke either.
  const dismissed = namedIn(topics, words).filter((id) => !heard.includes(id));
  const closed = [...heard, ...dismissed, ...dismissed.flatMap(coveredBy)];
  const areAkin = (a: string, b: string): boolean => coveredBy(a).includes(b) || coveredBy(b).includes(a);
  const picked = await panel.pick(words, statementsOf(topics.filter(({ id }) => !closed.includes(id))), areAkin);
  // Where the rules heard a topic, the model may only find a kindred one, such as a bin fire for a house fire.
  const found = picked.filter((id) => heard.every((other) => areAkin(id, other)));
  const isStray = ({ topic }: Point): boolean => {
    const { affirms, denies } = beliefs.get(topic) ?? NO_BELIEF;
    return found.length > 0 && Math.max(affirms, denies) < DOUBTFUL;
  };
  return [
    ...points.filter((point) => !isStray(point)),
    ...found.map((topic): Point => ({ topic, places, stance: 'so' })),
  ];
}

/**
 * A denial needs the rules, since to deny an emergency by mistake is the worst reading. The model is not told of places,
 * so it can settle a topic only if the words have it once.
 */
function checked(stance: Stance, { affirms, denies }: Belief, alone: boolean): Stance {
  if (stance === 'so') return affirms < DOUBTFUL || (alone && denies > affirms) ? 'unclear' : stance;
  if (stance === 'not') return alone && (denies < DOUBTFUL || affirms > denies) ? 'unclear' : stance;
  if (stance === 'unsaid' || !alone) return stance;
  const needed = stance === 'likely' ? LIKELY : SURE;
  return affirms > needed && denies < Math.min(DOUBTFUL, 1 - needed) ? 'so' : stance;
}
