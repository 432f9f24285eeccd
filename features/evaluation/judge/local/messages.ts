import type { Score, Subject } from '../../score.ts';
import type { Criterion } from '../policy.ts';
import type { ModelSource } from './model.ts';
import type { Pair } from './reader.ts';

export interface Setup {
  source: ModelSource;
  threads: number;
}

/** An output to judge, or one pair of texts for the model to read. */
export type Job = { criteria: Criterion[]; subject: Subject } | { pair: Pair };

export type Request = Job & { id: number };

/** `states` is null for a pair that is too long. */
export type Result = { scores: Score[] } | { states: Float32Array | null };

/** `missing` says why there is no model. */
export type Reply = { id: number } & (Result | { missing: string });
