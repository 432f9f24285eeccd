import type { Verdict } from '../score.ts';
import type { PairedTest } from '../shapes.ts';

const SIGNIFICANCE = 0.05;

/** So many outputs got these two verdicts on one criterion. Null is no score at all. */
export interface VerdictPair {
  criterion: string;
  before: Verdict | null;
  after: Verdict | null;
  count: number;
}

/** McNemar's exact test: if only chance moves verdicts, each one that moved is as likely to be fixed as to be worse. */
export function pairedTest(criterion: string, all: VerdictPair[]): PairedTest {
  const shared = all.filter((pair) => pair.criterion === criterion && pair.before !== null && pair.after !== null);
  const sum = (counts: (pair: VerdictPair) => boolean): number =>
    shared.reduce((total, pair) => total + (counts(pair) ? pair.count : 0), 0);
  const unscored = sum(({ before, after }) => before === 'unscored' || after === 'unscored');
  const pairs = sum(() => true) - unscored;
  const fixed = sum(({ before, after }) => before === 'fail' && after === 'pass');
  const worse = sum(({ before, after }) => before === 'pass' && after === 'fail');
  const pValue = pairs === 0 ? null : Math.min(1, 2 * atMostHeads(Math.min(fixed, worse), fixed + worse));
  const beyondChance = pValue === null ? null : pValue < SIGNIFICANCE;
  return { criterion, pairs, unscored, fixed, worse, pValue, beyondChance };
}

/** For a fair coin. It works in logarithms, because one half to the power of a large run is zero in floating point. */
function atMostHeads(heads: number, tosses: number): number {
  let logChance = -tosses * Math.LN2;
  let chance = 0;
  for (let count = 0; count <= heads; count += 1) {
    chance += Math.exp(logChance);
    logChance += Math.log((tosses - count) / (count + 1));
  }
  return chance;
}
