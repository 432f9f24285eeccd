import { GROUNDED, NO_CONTEXT } from './judge/exact.ts';
import type { EvaluationReport } from './report.ts';
import type { CriterionResult } from './shapes.ts';

export interface Gate {
  maxFailRate: number;
  /** The criteria that it covers. */
  criteria: string[];
  passed: boolean;
  problems: string[];
}

/**
 * With no criteria named, it covers all but one that was never going to be scored: `grounded` under rule checks, or with
 * no context in any case, unless a verdict or a label shows that it is meant. A gate that saw no verdict does not pass.
 */
export function applyGate(
  { criteria: results, judge, cases }: EvaluationReport,
  maxFailRate: number,
  named?: string[],
): Gate {
  const lacksContext = cases.every(({ scores }) => scores.some(({ explanation }) => explanation === NO_CONTEXT));
  const isBeyondJudge = ({ criterion, pass, fail, agreement }: CriterionResult): boolean =>
    criterion === GROUNDED && (judge.kind === 'rules' || lacksContext) && pass + fail === 0 && agreement === null;
  const gated = results.filter((result) => (named ? named.includes(result.criterion) : !isBeyondJudge(result)));
  const problems = gated.flatMap(({ criterion, pass, fail, unscored, failRate }) => [
    ...(failRate && failRate.value > maxFailRate ? [`${criterion} failed on ${fail} of ${pass + fail}`] : []),
    ...(unscored > 0 ? [`${criterion} went unscored on ${unscored} of ${pass + fail + unscored}`] : []),
  ]);
  if (problems.length === 0 && gated.every(({ failRate }) => failRate === null)) problems.push('nothing was scored');
  return { maxFailRate, criteria: gated.map(({ criterion }) => criterion), passed: problems.length === 0, problems };
}
