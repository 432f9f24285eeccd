import type { Score, Subject } from '../../score.ts';
import type { Criterion } from '../policy.ts';
import type { ModelSource } from './model.ts';

export interface Setup {
  source: ModelSource;
  threads: number;
}

export interface Request {
  id: number;
  criteria: Criterion[];
  subject: Subject;
}

/** `missing` says why there is no model. */
export type Reply = { id: number } & ({ scores: Score[] } | { missing: string });
