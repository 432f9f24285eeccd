import { type Command, InvalidArgumentError, Option } from 'commander';
import { AGENT_KINDS, STANDING_CHOICES } from '../../protocol/scenario.ts';
import { COMPARE_LIMITS } from '../compare/limits.ts';
import type { CompareFlags } from '../compare/run.ts';
import { partiesOption, share, wholeNumber } from '../options.ts';

export function addCompare(program: Command): void {
  const { seeds, defaultSeeds, defaultModelSeeds } = COMPARE_LIMITS;
  program
    .command('compare')
    .description('Run Muster beside its baselines on the same seeds, in this process.')
    .argument(
      '<scenarios...>',
      'presets, files, folders, or a family such as wildfire/generated, which has a new scenario for each seed',
    )
    .option(
      '--seeds <n>',
      `how many seeds (default: ${defaultSeeds}, or ${defaultModelSeeds} with models as agents)`,
      wholeNumber(1, seeds),
    )
    .option('--from <n>', "the first seed (default: the scenario's own)", wholeNumber(0, 0xffff_ffff))
    .addOption(
      new Option('--agents <kind>', 'the kind of every agent for which the scenario names none').choices(AGENT_KINDS),
    )
    .addOption(partiesOption())
    .addOption(new Option('--unanswered <choice>', 'what to take when the agents escalate').choices(STANDING_CHOICES))
    .option('--min-commit-rate <rate>', 'exit with 1 if the agents agree in a smaller share of their rounds', share())
    .option(
      '--min-share <share>',
      'exit with 1 if Muster closes less of the distance from the fixed rule to the ceiling',
      share(),
    )
    .option('--plot <file>', 'draw the losses in this SVG file', svgFile)
    .option('--json', 'print the means, the intervals and every run as JSON, and nothing else')
    .action(async (names: string[], flags: CompareFlags) => (await import('../compare/run.ts')).compare(names, flags));
}

function svgFile(name: string): string {
  if (/\.svg$/i.test(name)) return name;
  throw new InvalidArgumentError('The plot is an SVG picture, so give a name that ends in .svg.');
}
