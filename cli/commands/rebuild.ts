import type { Command } from 'commander';
import { print, printJson } from '../output.ts';

export function addRebuild(program: Command): void {
  program
    .command('rebuild')
    .description("Make memory, the counters, the judge's backlog and the other indexes anew from the records.")
    .option('--json', 'print the result as JSON, and nothing else')
    .action(async ({ json }: { json?: boolean }) => {
      const [{ withArchive }, { rebuildFollowers }] = await Promise.all([
        import('../lifetime.ts'),
        import('../../service/incidents/rebuild.ts'),
      ]);
      const rebuilt = await withArchive(rebuildFollowers);
      if (json) printJson(rebuilt);
      else print(`Incidents read: ${rebuilt.incidents}. Rebuilt: ${rebuilt.features.join(', ')}.`);
    });
}
