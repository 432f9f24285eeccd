import type { Command } from 'commander';
import { partiesOption } from '../options.ts';
import { inert, print, printJson } from '../output.ts';

export function addAnalyze(program: Command): void {
  program
    .command('analyze')
    .description("Count a table's deals, with every party's scores known.")
    .argument('<scenario>', 'a table preset, a YAML or JSON file, a game folder or a Genius folder')
    .addOption(partiesOption())
    .option('--json', 'print the counts as JSON, and nothing else')
    .action(async (name: string, options: { json?: boolean; parties?: string[] }) => {
      const [{ loadScenario }, { analyze }] = await Promise.all([
        import('../../service/scenario/load.ts'),
        import('../../domains/table/analyze-scenario.ts'),
      ]);
      const counts = analyze(await loadScenario(name, undefined, options.parties));
      const { deals, passing, unanimous, pareto, paretoEstimated, fairest } = counts;
      if (options.json) return printJson(counts);
      print(
        `${deals} deals, ${passing} passing, ${unanimous} unanimous, ${paretoEstimated ? 'about ' : ''}${pareto} undominated (Pareto)`,
      );
      if (fairest)
        print(inert(`The fairest is ${fairest.choices.map(({ issue, option }) => `${issue}: ${option}`).join(', ')}`));
    });
}
