import type { Store } from '../../../store/store.ts';
import { Backlog } from './backlog.ts';
import { CaseSets } from './case-sets.ts';
import { Differences } from './differences.ts';
import { Labels } from './labels.ts';
import { Outputs } from './outputs.ts';
import { PaidCalls } from './paid-calls.ts';
import { Scores } from './scores.ts';
import { Sightings } from './sightings.ts';
import './tables.ts';
import { Tallies } from './tallies.ts';

export interface EvaluationStore {
  backlog: Backlog;
  outputs: Outputs;
  scores: Scores;
  tallies: Tallies;
  differences: Differences;
  paidCalls: PaidCalls;
  labels: Labels;
  sightings: Sightings;
  caseSets: CaseSets;
}

export function evaluationOf({ db, cursors }: Store): EvaluationStore {
  return {
    backlog: new Backlog(db, cursors),
    outputs: new Outputs(db),
    scores: new Scores(db),
    tallies: new Tallies(db),
    differences: new Differences(db),
    paidCalls: new PaidCalls(db),
    labels: new Labels(db),
    sightings: new Sightings(db),
    caseSets: new CaseSets(db),
  };
}
