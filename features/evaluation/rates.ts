import { agreementOf, proportion } from './judge/statistics.ts';
import type { Verdict } from './score.ts';
import type { CriterionResult, Rate } from './shapes.ts';

interface Counted {
  criterion: string;
  verdict: Verdict;
  count?: number;
}

export function rateOf(criterion: string, verdicts: Counted[]): Rate {
  const sum = (wanted: Verdict): number =>
    verdicts.reduce(
      (total, row) => total + (row.criterion === criterion && row.verdict === wanted ? (row.count ?? 1) : 0),
      0,
    );
  const [pass, fail] = [sum('pass'), sum('fail')];
  return { criterion, pass, fail, unscored: sum('unscored'), failRate: proportion(fail, pass + fail) };
}

/** Fail rates are the judge's own. A label changes the agreement, and never a rate. */
export function criterionResults(
  criteria: { id: string; description: string }[],
  verdicts: Counted[],
  compared: (Counted & { label: 'pass' | 'fail' | undefined })[],
): CriterionResult[] {
  return criteria.map(({ id, description }) => {
    const pairs = compared.flatMap(({ criterion, verdict, label }) =>
      criterion === id && label ? [{ label, verdict }] : [],
    );
    return { ...rateOf(id, verdicts), description, agreement: pairs.length > 0 ? agreementOf(pairs) : null };
  });
}
