import type { Command } from 'commander';
import type { ScenarioComparison } from '../../service/compare/compare.ts';
import { wholeNumber } from '../options.ts';
import { colour, inert, print, printJson } from '../output.ts';

const DEFAULT_SEEDS = 20;
const MOST_SEEDS = 10_000;

export function addCompare(program: Command): void {
  program
    .command('compare')
    .description('Run Muster beside its baselines on the same seeds, in this process.')
    .argument('<scenarios...>', 'presets, or YAML or JSON files')
    .option('--seeds <n>', "how many seeds, from the scenario's own", wholeNumber(1, MOST_SEEDS), DEFAULT_SEEDS)
    .option('--json', 'print the means and every run as JSON, and nothing else')
    .action(compare);
}

async function compare(names: string[], options: { seeds: number; json?: boolean }): Promise<void> {
  const [{ loadScenario }, { compareScenario, comparisonOf }] = await Promise.all([
    import('../../service/scenario/load.ts'),
    import('../../service/compare/compare.ts'),
  ]);
  // A mistake in the last name should not come to light after minutes of runs.
  const loaded = await Promise.all(names.map((name) => loadScenario(name)));
  for (const { domain } of loaded) comparisonOf(domain);

  const scenarios: ScenarioComparison[] = [];
  for (const scenario of loaded) {
    const comparison = await compareScenario(scenario, options.seeds);
    scenarios.push(comparison);
    if (!options.json) print(tableLines(comparison).join('\n'));
  }
  if (options.json) printJson({ scenarios });
}

function tableLines({ name, seeds, figures, contenders }: ScenarioComparison): string[] {
  const labelWidth = Math.max(...figures.map(({ label }) => label.length));
  const row = (label: string, cells: string[]): string => {
    const padded = cells.map((cell, index) => cell.padStart(Math.max(10, contenders[index]?.label.length ?? 0)));
    return `  ${[label.padEnd(labelWidth), ...padded].join('  ')}`;
  };
  const shown = (mean: number | null = null): string => (mean === null ? '-' : String(Number(mean.toFixed(2))));
  const headings = contenders.map(({ label }) => label);
  const cellsOf = (id: string): string[] => contenders.map(({ means }) => shown(means[id]));
  return [
    `${colour.bold(inert(name))} ${colour.dim(`(simulated; means over seeds ${seeds[0]} to ${seeds.at(-1)})`)}`,
    colour.dim(row('', headings)),
    ...figures.map(({ id, label }) => row(label, cellsOf(id))),
    '',
  ];
}
