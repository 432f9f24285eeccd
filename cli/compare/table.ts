import type { ScenarioComparison } from '../../features/compare/compare.ts';
import type { Difference } from '../../features/compare/score.ts';
import { colour, inert } from '../output.ts';
import { describeClosed, describeDifference, describeGains, describeSeeds, shown } from './wording.ts';

export function tableLines({ name, seeds, figures, contenders, commits, closed, gains }: ScenarioComparison): string[] {
  const baselines = contenders.slice(1);
  const [loss] = figures;
  const tally = (difference: Difference | undefined): string => {
    if (!difference) return '-';
    const seedsBy = [difference.lower, difference.same, difference.higher];
    return (loss?.better === 'higher' ? seedsBy.toReversed() : seedsBy).join(' / ');
  };
  const means = aligned([
    ['Mean', ...contenders.map(({ label }) => label)],
    ...figures.map(({ id, label }) => [label, ...contenders.map(({ means }) => shown(means[id]))]),
  ]);
  const differences = aligned([
    ['Muster less each, 95% interval', ...baselines.map(({ label }) => label)],
    ...figures
      .filter(({ better }) => better !== null)
      .map(({ id, label }) => [label, ...baselines.map(({ differences }) => describeDifference(differences[id]))]),
    ['Seeds won / tied / lost', ...baselines.map(({ differences }) => tally(differences[loss?.id ?? '']))],
  ]);
  return [
    `${colour.bold(inert(name))} ${colour.dim(`(simulated; ${describeSeeds(seeds)})`)}`,
    ...means,
    '',
    ...differences,
    ...(commits.rate === null ? [] : ['', `  The agents agreed in ${commits.agreed} of ${commits.rounds} rounds.`]),
    ...(gains && loss ? ['', `  ${inert(describeGains(gains, loss))}`] : []),
    ...(closed ? ['', `  ${describeClosed(closed)}`] : []),
    '',
  ];
}

/** The first row is the heading, and the first column the labels. */
export function aligned(rows: string[][]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widthOf(0)) : cell.padStart(widthOf(column));
  return rows
    .map((row) => `  ${inert(row.map(pad).join('   '))}`)
    .map((line, at) => (at === 0 ? colour.dim(line) : line));
}
