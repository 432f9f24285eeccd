import type { Command } from 'commander';
import { wholeNumber } from '../options.ts';
import { print, printJson } from '../output.ts';

interface PruneOptions {
  olderThan: number;
  dryRun?: boolean;
  json?: boolean;
}

export function addPrune(program: Command): void {
  program
    .command('prune')
    .description('Remove old spans, and the transcripts of incidents that closed long ago. Records are never removed.')
    .option(
      '--older-than <days>',
      'how long ago an incident must have closed, or a span have come',
      wholeNumber(0, 36_500),
      30,
    )
    .option('--dry-run', 'say what would go, and remove nothing')
    .option('--json', 'print the counts as JSON, and nothing else')
    .action(run);
}

async function run({ olderThan, dryRun = false, json }: PruneOptions): Promise<void> {
  const [{ withArchive }, { prune }] = await Promise.all([
    import('../lifetime.ts'),
    import('../../service/incidents/prune.ts'),
  ]);
  const result = await withArchive((archive) => prune(archive, olderThan, dryRun));
  if (json) return printJson(result);
  const { before, ...counts } = result;
  print(`${dryRun ? 'Would remove' : 'Removed'}, from incidents that closed and spans that came before ${before}:`);
  for (const kind of ['spans', 'steps', 'attempts'] as const) {
    print(`  ${(kind === 'spans' ? kind : `transcripts of ${kind}`).padEnd(23)}  ${counts[kind]}`);
  }
  print('Records, usage totals and open incidents stay as they are.');
}
