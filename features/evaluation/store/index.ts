import type { Store } from '../../../store/store.ts';
import { Backlog } from './backlog.ts';
import { CaseSets } from './case-sets.ts';
import { Labels } from './labels.ts';
import { Outputs } from './outputs.ts';
import { PaidCalls } from './paid-calls.ts';
import { Scores } from './scores.ts';
import './tables.ts';
import { Tallies } from './tallies.ts';

export interface EvaluationStore {
  backlog: Backlog;
  outputs: Outputs;
  scores: Scores;
  tallies: Tallies;
  paidCalls: PaidCalls;
  labels: Labels;
  caseSets: CaseSets;
}

export function evaluationOf({ db, cursors }: Store): EvaluationStore {
  return {
    backlog: new Backlog(db, cursors),
    outputs: new Outputs(db),
    scores: new Scores(db),
    tallies: new Tallies(db),
    paidCalls: new PaidCalls(db),
    labels: new Labels(db),
    caseSets: new CaseSets(db),
  };
}
