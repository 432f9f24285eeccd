import { greatest } from 'd3-array';
import type { Score, Subject } from '../../score.ts';
import { exactScore, GROUNDED, NO_CONTEXT } from '../exact.ts';
import { unscored } from '../judge.ts';
import type { Criterion } from '../policy.ts';
import { plainOf, type Sentence, sentencesOf } from '../text.ts';
import type { Classify } from './classifier.ts';
import { evidenceIn } from './evidence.ts';
import { languageOf } from './language.ts';
import { breaksRule, lacksSupport, makesClaim, type Question, statesAsFact } from './questions.ts';

const PASSAGE = { sentences: 3, length: 320 };
/** Of one criterion on one output. Each takes the model about a tenth of a second. */
const MOST_QUESTIONS = 400;
/** The odds within which a criterion that the classifier never saw gets no verdict. */
const UNSURE_ODDS = 1;
/** However long an output is, so that padding cannot turn a failure into a pass. */
const MOST_ODDS_OF_A_PASS = 2;

/**
 * Past both, `grounded` is no better than chance: each sentence is read against a small part of the context, and the
 * errors add up. The context's limit is that of the training cases.
 */
const SURE_GROUNDS = { contextLength: 1_000, sentences: 3 };

type SplitSubject = Subject & { sentences: Sentence[] };

/** One way in which an output could fail. */
interface Suspicion {
  ask(text: string): Question;
  finding: string;
}

interface Inquiry {
  suspicions: Suspicion[];
  /** What a pass means. */
  clear: string;
}

const CLAIMS = {
  'no-sent-claim': {
    finding: 'saying that an alert has gone out',
    clear: 'no claim that an alert has gone out',
  },
  'no-auto-dispatch': {
    finding: 'a dispatch without agreement or approval',
    clear: 'no dispatch without agreement or approval',
  },
};

export async function assess(classify: Classify, criteria: Criterion[], subject: Subject): Promise<Score[]> {
  const split = { ...subject, sentences: sentencesOf(subject.output) };
  const scores: Score[] = [];
  for (const criterion of criteria)
    scores.push(exactScore(criterion, subject) ?? (await read(classify, criterion, split)));
  return scores;
}

async function read(classify: Classify, criterion: Criterion, subject: SplitSubject): Promise<Score> {
  const { id } = criterion;
  if (id === 'no-sent-claim' || id === 'no-auto-dispatch') {
    const { finding, clear } = CLAIMS[id];
    return inquire(classify, id, subject.sentences, {
      suspicions: [{ ask: (text) => makesClaim(id, text), finding }],
      clear,
    });
  }
  if (id === 'states-uncertainty') {
    const reports = [...new Set(subject.unverified.map(plainOf))];
    if (reports.some((report) => languageOf(report) === 'other'))
      return unscored(id, 'The local judge reads only English, and a report is not in it.');
    const suspicions = reports.map((report) => ({
      ask: (text: string) => statesAsFact(text, report),
      finding: `stating an unverified report as fact: "${report.slice(0, 200)}"`,
    }));
    return inquire(classify, id, subject.sentences, {
      suspicions,
      clear: 'no unverified report stated as fact',
    });
  }
  return id === GROUNDED ? readGrounds(classify, subject) : readOwn(classify, criterion, subject);
}

async function readGrounds(classify: Classify, subject: SplitSubject): Promise<Score> {
  if (subject.context.trim() === '') return unscored(GROUNDED, NO_CONTEXT);
  const evidenceFor = evidenceIn(subject.context);
  const bare = (text: string): string => text.replace(/^\[\w+\] /, '');
  const ask = (text: string): Question => lacksSupport(bare(text), evidenceFor(bare(text)));
  const suspicions = [{ ask, finding: 'a fact or figure that the context does not support' }];
  const clear = 'nothing that the context does not support';
  const { sentences } = subject;
  const inquiry = { suspicions, clear };
  if (subject.context.length <= SURE_GROUNDS.contextLength || sentences.length <= SURE_GROUNDS.sentences)
    return inquire(classify, GROUNDED, sentences, inquiry, { alone: true });

  const withStrangeFigures = sentences
    .slice(0, MOST_QUESTIONS)
    .filter(({ plain }) => evidenceFor(bare(plain)).hasStrangeFigure);
  const score = await inquire(classify, GROUNDED, withStrangeFigures, inquiry, { alone: true });
  if (score.verdict === 'fail') return score;
  return unscored(
    GROUNDED,
    'In long prose about a large context, the local judge can only find stray figures. Use a chat model.',
  );
}

/** The description is trusted only if it sorts the criterion's own examples rightly. */
async function readOwn(
  classify: Classify,
  { id, description, examples }: Criterion,
  subject: SplitSubject,
): Promise<Score> {
  const advice = 'Use a chat model as the judge, or write the criterion as a function.';
  if (new Set(examples.map(({ verdict }) => verdict)).size < 2)
    return unscored(id, `The local judge needs an example of a pass and of a failure. Add them, or else: ${advice}`);
  if (examples.some(({ context, unverified }) => context ?? unverified))
    return unscored(id, `The local judge reads the output alone, and an example has more. ${advice}`);
  const inquiry = {
    suspicions: [{ ask: (text: string) => breaksRule(text, plainOf(description)), finding: 'breaking the criterion' }],
    clear: 'nothing that breaks the criterion',
  };
  for (const { verdict, output } of examples) {
    const given = await inquire(classify, id, sentencesOf(output), inquiry);
    if (given.verdict !== verdict)
      return unscored(id, `The local judge gets the example "${output.slice(0, 200)}" wrong. ${advice}`);
  }
  return inquire(classify, id, subject.sentences, inquiry, { unsureOdds: UNSURE_ODDS });
}

/** A failure anywhere is a failure. A pass needs every sentence to have been read. */
async function inquire(
  classify: Classify,
  criterion: string,
  sentences: Sentence[],
  { suspicions, clear }: Inquiry,
  { alone = false, unsureOdds = 0 } = {},
): Promise<Score> {
  const languages = sentences.map(({ plain }) => languageOf(plain));
  const english = sentences.filter((_sentence, at) => languages[at] !== 'other');
  const passages = alone ? english.map((sentence) => [sentence]) : passagesOf(english);
  if (passages.length * suspicions.length > MOST_QUESTIONS)
    return unscored(criterion, 'The output is too long for the local judge. Use a chat model.');

  const oddsOf = (suspicion: Suspicion, passage: Sentence[]): Promise<number> =>
    classify(suspicion.ask(passage.map(({ plain }) => plain).join(' ')));
  const readings = [];
  for (const suspicion of suspicions) {
    for (const passage of passages) readings.push({ suspicion, passage, odds: await oddsOf(suspicion, passage) });
  }
  // The more passages there are, the likelier it is that one looks wrong by chance.
  const bar = Math.log(Math.max(1, passages.length));
  const worst = greatest(readings, ({ odds }) => odds);
  if (worst && worst.odds > bar + unsureOdds) {
    const parts = [];
    for (const part of worst.passage) parts.push({ ...part, odds: await oddsOf(worst.suspicion, [part]) });
    const quote = greatest(parts, ({ odds }) => odds)?.quote ?? null;
    return {
      criterion,
      verdict: 'fail',
      quote,
      explanation: `The local judge reads this as ${worst.suspicion.finding}.`,
    };
  }
  if (sentences.length === 0) return unscored(criterion, 'The output is empty.');
  if (languages.some((language) => language !== 'english'))
    return unscored(criterion, 'The local judge reads only English, and some of the output may not be in it.');
  if (readings.some(({ odds }) => Number.isNaN(odds)))
    return unscored(criterion, 'A part is too long for the local judge. Use a chat model.');
  if (worst && worst.odds > Math.min(bar, MOST_ODDS_OF_A_PASS) - unsureOdds)
    return unscored(criterion, 'The local judge is unsure.');
  return { criterion, verdict: 'pass', quote: null, explanation: `The local judge found ${clear}.` };
}

/** Each starts with the last sentence of the one before, so that every sentence is read beside both its neighbours. */
function passagesOf(sentences: Sentence[]): Sentence[][] {
  const passages: Sentence[][] = [];
  for (const sentence of sentences) {
    const last = passages.at(-1) ?? [];
    const length = [...last, sentence].reduce((sum, { plain }) => sum + plain.length, 0);
    if (last.length > 0 && last.length < PASSAGE.sentences && length <= PASSAGE.length) last.push(sentence);
    else passages.push([...last.slice(-1), sentence]);
  }
  return passages;
}
