import type { Command } from 'commander';
import { print, printJson } from '../output.ts';

export function addAnalyze(program: Command): void {
  program
    .command('analyze')
    .description("Count a table's deals, with every party's scores known.")
    .argument('<scenario>', 'a table preset, a YAML or JSON file, or a game folder')
    .option('--json', 'print the counts as JSON, and nothing else')
    .action(async (name: string, options: { json?: boolean }) => {
      const [{ loadScenario }, { analyze }] = await Promise.all([
        import('../../service/scenario/load.ts'),
        import('../../domains/table/analyze-scenario.ts'),
      ]);
      const counts = analyze(await loadScenario(name));
      const { deals, passing, unanimous, pareto } = counts;
      if (options.json) printJson(counts);
      else print(`${deals} deals, ${passing} passing, ${unanimous} unanimous, ${pareto} undominated (Pareto)`);
    });
}
