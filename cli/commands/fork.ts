import { randomBytes } from 'node:crypto';
import { type Command, Option } from 'commander';
import { AGENT_KINDS, idSchema } from '../../protocol/scenario.ts';
import type { ForkOptions } from '../fork.ts';
import { parsedBy, wholeNumber } from '../options.ts';

export function addFork(program: Command): void {
  const collect = (id: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...id.split(',').map((one) => one.trim()),
  ];
  program
    .command('fork')
    .description('Run a what-if from an entry of an incident, which itself stays as it is.')
    .argument('<id>', 'the parent')
    .requiredOption(
      '--at <seq>',
      'the entry after which the fork starts; 1 is the very start',
      wholeNumber(1, 2 ** 31 - 1),
    )
    .option('--id <id>', 'name the fork; an existing one is resumed', parsedBy(idSchema))
    .option('--evidence <file>', 'add this evidence: one piece or a list, in YAML or JSON')
    .option('--without <id>', "leave out this piece of the parent's later evidence; repeat it for more", collect)
    .option('--choose <option>', 'take this option of the escalation that is open at that entry')
    .option('--reason <text>', 'why that option')
    .addOption(new Option('--agents <kind>', 'put agents of this kind in every seat').choices(AGENT_KINDS))
    .option('--record <file>', 'write the sealed record here')
    .option('--json', 'print the summary as JSON, and nothing else')
    .action(async (parentId: string, { id, ...options }: Omit<ForkOptions, 'id'> & { id?: string }) => {
      const { runFork } = await import('../fork.ts');
      await runFork(parentId, { ...options, id: id ?? `fork-${randomBytes(4).toString('hex')}` });
    });
}
