import type { Command } from 'commander';
import { SEEDS_AT_MOST } from '../../features/review/diff/shapes.ts';
import { wholeNumber } from '../options.ts';
import { print, printJson } from '../output.ts';

export function addDiff(program: Command): void {
  program
    .command('diff')
    .description('Show where two incidents part, and how they end.')
    .argument('<a>', 'an incident')
    .argument('<b>', 'another, such as a fork of it')
    .option('--seeds <n>', 'repeat both on this many paired seeds, with rule agents', wholeNumber(2, SEEDS_AT_MOST))
    .option('--json', 'print the comparison as JSON, and nothing else')
    .action(async (a: string, b: string, { seeds, json }: { seeds?: number; json?: boolean }) => {
      const [{ withArchive }, { diffIncidents }, { diffLines }] = await Promise.all([
        import('../lifetime.ts'),
        import('../../features/review/diff/diff.ts'),
        import('../diff-lines.ts'),
      ]);
      const diff = await withArchive((archive) => diffIncidents(archive, { a, b, seeds }, { secrets: true }));
      if (json) printJson(diff);
      else print(diffLines(diff).join('\n'));
    });
}
