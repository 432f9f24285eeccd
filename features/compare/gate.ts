import { CEILING, FIXED_RULE } from '../../domains/kit/baselines.ts';
import type { Domain } from '../../protocol/domain.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { ScenarioComparison } from './compare.ts';
import { comparisonOf } from './subject.ts';

export interface Minimums {
  minCommitRate?: number | undefined;
  minShare?: number | undefined;
}

export interface Gate {
  minCommitRate: number | null;
  minShare: number | null;
  passed: boolean;
  problems: string[];
}

/** Finds out before the runs that a gate could never be met. */
export function requireMeasurable(domain: Domain, { minShare }: Minimums): void {
  const { baselines } = comparisonOf(domain);
  if (minShare === undefined || [FIXED_RULE, CEILING].every((id) => baselines.some((one) => one.id === id))) return;
  const advice = 'Use --min-commit-rate for it, in a command of its own.';
  throw new Refusal(
    'invalid',
    `--min-share needs a fixed rule and a ceiling, and the domain ${domain.id} lacks one. ${advice}`,
  );
}

/** Each scenario must meet each minimum by itself, and a figure that cannot be had meets none. Null with no minimum. */
export function gateOf(scenarios: ScenarioComparison[], { minCommitRate, minShare }: Minimums): Gate | null {
  if (minCommitRate === undefined && minShare === undefined) return null;
  const problems = scenarios.flatMap((scenario) =>
    [
      minCommitRate !== undefined && commitProblem(scenario, minCommitRate),
      minShare !== undefined && shareProblem(scenario, minShare),
    ].flatMap((problem) => (problem ? `${scenario.name}: ${problem}.` : [])),
  );
  return { minCommitRate: minCommitRate ?? null, minShare: minShare ?? null, passed: problems.length === 0, problems };
}

function percent(share: number): string {
  return `${Number((100 * share).toFixed(2))}%`;
}

function commitProblem({ commits: { agreed, rounds, rate } }: ScenarioComparison, least: number): string | null {
  if (rate === null) return 'no round came to an end, so there is no commit rate';
  return rate < least ? `the agents agreed in ${agreed} of ${rounds} rounds, which is below ${percent(least)}` : null;
}

function shareProblem({ closed, figures: [loss], contenders }: ScenarioComparison, least: number): string | null {
  if (closed)
    return closed.value < least ? `the share closed is ${percent(closed.value)}, below ${percent(least)}` : null;
  // Where the fixed rule is as good as the ceiling, matching it is all that can be asked.
  const behind = contenders.find(({ id }) => id === FIXED_RULE)?.differences[loss?.id ?? '']?.value;
  if (behind === undefined) return `no seed has the figure "${loss?.label}", so there is no share closed`;
  const isWorse = loss?.better === 'higher' ? behind < 0 : behind > 0;
  return isWorse ? 'the fixed rule is as good as the ceiling, and Muster does worse' : null;
}
