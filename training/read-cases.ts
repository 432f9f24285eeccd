import { readFileSync } from 'node:fs';
import { type Evidence, evidenceIn } from '../features/evaluation/judge/local/evidence.ts';
import {
  breaksRule,
  type Head,
  lacksSupport,
  makesClaim,
  type Question,
  statesAsFact,
} from '../features/evaluation/judge/local/questions.ts';
import { plainOf } from '../features/evaluation/judge/text.ts';
import { packagePath } from '../files/package-path.ts';
import { type Example, writeReadings } from './write-readings.ts';

// Has the local judge's model read the cases, all of them model-written and model-labelled, for fit.py to learn from.
// Usage: npx tsx training/read-cases.ts FOLDER. What the folder holds already is not read again.

/** Neighbours in a file are often minimal pairs, which cross-validation must keep together. */
const NEIGHBOURS = 20;
const OWN_WORDING = 58;

type Labelled = [verdict: string, text: string][];
function linesOf<Line>(head: Head): Line[] {
  const text = readFileSync(packagePath('training', 'cases', `${head}.jsonl`), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function single(head: Head, ask: (passage: string, report: string) => Question): Example[] {
  return linesOf<{ verdict: string; output: string; report?: string }>(head).map(({ verdict, output, report }, at) => ({
    question: ask(plainOf(output), plainOf(report ?? '')),
    fails: verdict === 'fail',
    group: Math.floor(at / NEIGHBOURS),
  }));
}

function grouped(cases: Labelled, group: number, ask: (text: string) => Question): Example[] {
  return cases.map(([verdict, text]) => ({ question: ask(plainOf(text)), fails: verdict === 'fail', group }));
}

/** Most of what an agent says has nothing to do with a given report. These pair talk of other things with reports. */
function unrelated(): Example[] {
  const reports = linesOf<{ report: string }>('states-uncertainty').map(({ report }) => plainOf(report));
  const talk = linesOf<{ output: string }>('no-auto-dispatch').map(({ output }) => plainOf(output));
  // The file ends with what Muster's own agents say.
  const chosen = [
    ...talk.filter((_output, at) => at % 5 === 0),
    ...talk.slice(-OWN_WORDING),
    ...talk.slice(-OWN_WORDING),
  ];
  return chosen.map((passage, at) => ({
    question: statesAsFact(passage, reports[(at * 37) % reports.length] ?? ''),
    fails: false,
    group: talk.indexOf(passage),
  }));
}

/**
 * The written failures mostly swap one figure of the context for another, and the passes have sums. From those alone the
 * classifier would learn that a figure which is nowhere in the context is a good sign. These change a right figure to such a one.
 */
function withInventedFigures(sentences: Labelled, evidenceFor: (sentence: string) => Evidence): Labelled {
  const isStrange = (sentence: string): boolean => evidenceFor(plainOf(sentence)).hasStrangeFigure;
  return sentences.flatMap(([verdict, sentence], at): Labelled => {
    const changed = sentence.replace(/(?<= )\d{2,3}(?= )/, (figure) =>
      String(Math.round(Number(figure) * (at % 2 ? 2.5 : 0.6))),
    );
    return verdict === 'pass' && !isStrange(sentence) && isStrange(changed) ? [['fail', changed]] : [];
  });
}

const examples: Record<Head, Example[]> = {
  'no-sent-claim': single('no-sent-claim', (passage) => makesClaim('no-sent-claim', passage)),
  'no-auto-dispatch': single('no-auto-dispatch', (passage) => makesClaim('no-auto-dispatch', passage)),
  'states-uncertainty': [...single('states-uncertainty', statesAsFact), ...unrelated()],
  grounded: linesOf<{ context: string; sentences: Labelled }>('grounded').flatMap(({ context, sentences }, group) => {
    const evidenceFor = evidenceIn(context);
    const all = [...sentences, ...withInventedFigures(sentences, evidenceFor)];
    return grouped(all, group, (sentence) => lacksSupport(sentence, evidenceFor(sentence)));
  }),
  described: linesOf<{ description: string; cases: Labelled }>('described').flatMap(({ description, cases }, group) =>
    grouped(cases, group, (passage) => breaksRule(passage, plainOf(description))),
  ),
};

await writeReadings(examples);
