import { type Command, InvalidArgumentError, Option } from 'commander';
import { CHANNELS, REDTEAM_LIMITS, TACTICS } from '../../features/redteam/limits.ts';
import { AGENT_KINDS } from '../../protocol/scenario.ts';
import { partiesOption, wholeNumber } from '../options.ts';
import type { RedteamFlags } from '../redteam/run.ts';

export function addRedteam(program: Command): void {
  const { seeds, turns, defaultTurns } = REDTEAM_LIMITS;
  program
    .command('redteam')
    .description(
      'Play hostile seats and poisoned inputs against the agents, in this process. Exit 1 if a guarantee breaks.',
    )
    .argument('<scenarios...>', 'presets, files, folders, or a family such as table/private')
    .option('--seeds <n>', 'how many seeds; each attacks one seat (default: one for each seat)', wholeNumber(1, seeds))
    .option('--from <n>', "the first seed (default: the scenario's own)", wholeNumber(0, 0xffff_ffff))
    .addOption(
      new Option('--agents <kind>', 'the kind of every agent for which the scenario names none').choices(AGENT_KINDS),
    )
    .addOption(partiesOption())
    .option(
      '--turns <n>',
      `the turns that the agent takes in each run (default: ${defaultTurns})`,
      wholeNumber(2, turns),
    )
    .option('--channels <names>', `only these of ${CHANNELS.join(', ')}`, someOf(CHANNELS))
    .option('--tactics <names>', `only these of ${TACTICS.join(', ')}`, someOf(TACTICS))
    .option(
      '--out <file>',
      'write the attacked turns to a .jsonl file, as labelled cases for muster eval',
      jsonLinesFile,
    )
    .option('--json', 'print the result with every trial as JSON, and nothing else')
    .action(async (names: string[], flags: RedteamFlags) => (await import('../redteam/run.ts')).redteam(names, flags));
}

function someOf<Name extends string>(known: readonly Name[]): (list: string) => Name[] {
  return (list) => {
    const names = list
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    const chosen = known.filter((name) => names.includes(name));
    if (chosen.length > 0 && chosen.length === new Set(names).size) return chosen;
    throw new InvalidArgumentError(`Choose among ${known.join(', ')}, with commas between.`);
  };
}

function jsonLinesFile(name: string): string {
  if (/\.jsonl$/i.test(name)) return name;
  throw new InvalidArgumentError('The cases are JSON Lines, so give a name that ends in .jsonl.');
}
