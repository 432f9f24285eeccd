import { readFile } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { packagePath } from '../../../../files/package-path.ts';
import type { Head, Question } from './questions.ts';
import type { Read } from './reader.ts';

export const WEIGHTS_FILE = packagePath('features', 'evaluation', 'judge', 'local', 'weights.json');

/** Rule agents say the same few things again and again. */
const ANSWERS_KEPT = 10_000;

/** A logistic regression on some rows of the model's states, and on the question's hints. */
interface Weights {
  rows: Record<string, number[]>;
  hints: number[];
  bias: number;
}

/** The log of the odds of what the head was trained to find, such as that a text fails, or NaN if it could not be read. */
export type Classify<Heads extends string = Head> = (question: Question<Heads>) => Promise<number>;

export async function openClassifier<Heads extends string>(read: Read, file: string): Promise<Classify<Heads>> {
  const weights: Record<Heads, Weights> = JSON.parse(await readFile(file, 'utf8'));
  const answers = new LRUCache<string, number>({ max: ANSWERS_KEPT });
  return async (question) => {
    const key = JSON.stringify(question);
    const known = answers.get(key);
    if (known !== undefined) return known;
    const states = await read(question);
    if (!states) return Number.NaN;
    const { rows, hints, bias } = weights[question.head];
    const odds = Object.entries(rows).reduce(
      (sum, [row, ofRow]) => sum + dot(ofRow, states.subarray(Number(row) * ofRow.length)),
      bias + dot(hints, question.hints),
    );
    answers.set(key, odds);
    return odds;
  };
}

function dot(weights: number[], values: ArrayLike<number>): number {
  return weights.reduce((sum, weight, at) => sum + weight * (values[at] ?? Number.NaN), 0);
}
