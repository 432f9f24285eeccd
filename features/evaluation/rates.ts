import { correctedRate, type Group } from './judge/correction.ts';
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

/** A verdict with the label that counts, and the one that counts when only blind labels do. */
type Compared = Counted & Record<'label' | 'blindLabel', 'pass' | 'fail' | undefined>;

/** `failRate` is the judge's own. Labels change only the agreement and the corrected rate. */
export function criterionResults(
  criteria: { id: string; description: string }[],
  verdicts: Counted[],
  compared: Compared[],
): CriterionResult[] {
  return criteria.map(({ id, description }) => {
    const rate = rateOf(id, verdicts);
    const own = compared.filter(({ criterion }) => criterion === id);
    const pairs = own.flatMap(({ verdict, label }) => (label ? [{ label, verdict }] : []));
    const groupOf = (verdict: Verdict): Group => {
      const labels = own.flatMap((row) => (row.verdict === verdict && row.blindLabel) || []);
      return {
        outputs: rate[verdict],
        labelled: labels.length,
        failures: labels.filter((label) => label === 'fail').length,
      };
    };
    return {
      ...rate,
      description,
      corrected: correctedRate({ fail: groupOf('fail'), pass: groupOf('pass'), unscored: groupOf('unscored') }),
      agreement: pairs.length > 0 ? agreementOf(pairs) : null,
    };
  });
}
