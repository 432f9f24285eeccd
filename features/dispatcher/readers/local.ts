import { packagePath } from '../../../files/package-path.ts';
import { openClassifier } from '../../evaluation/judge/local/classifier.ts';
import { localModel } from '../../evaluation/judge/local/judge.ts';
import type { ModelSource } from '../../evaluation/judge/local/model.ts';
import { lackedFiles } from '../../evaluation/judge/local/model-files.ts';
import type { Read } from '../../evaluation/judge/local/reader.ts';
import { type Head, questionOn } from './questions.ts';
import type { Belief, Reader } from './reader.ts';

const WEIGHTS_FILE = packagePath('features', 'dispatcher', 'readers', 'weights.json');
/** Enough to load the model on a busy machine. */
const PATIENCE_MS = 20_000;
const GREETING = { premise: 'hello', hypothesis: 'hello' };

const chanceOf = (odds: number): number => 1 / (1 + Math.exp(-odds));
const readFrom = (source: ModelSource, waitMs: number): Read =>
  localModel({ source, threads: 1 }, AbortSignal.timeout(waitMs));

export const hasLocalModel = ({ folder }: ModelSource): boolean => lackedFiles(folder).length === 0;

/** Starts to fetch and load the model, and waits for neither. The model's process goes on once the wait has ended. */
export function warmUp(source: ModelSource): void {
  readFrom(source, 1)(GREETING).catch(() => {});
}

/** The local judge's model, with two classifiers of the dispatcher's own. */
export function localReader(source: ModelSource): Reader {
  return {
    kind: 'local',
    async weigh(words, statements) {
      const read = readFrom(source, PATIENCE_MS);
      let states: Float32Array | null = null;
      // Both classifiers work on one reading.
      const classify = await openClassifier<Head>(async () => states, WEIGHTS_FILE);
      const beliefs: Belief[] = [];
      for (const { text } of statements) {
        states = await read(questionOn('affirms', words, text));
        if (!states) throw new Error('The words are too long for the local model.');
        const chance = async (head: Head): Promise<number> => chanceOf(await classify(questionOn(head, words, text)));
        beliefs.push({ affirms: await chance('affirms'), denies: await chance('denies') });
      }
      return beliefs;
    },
  };
}
