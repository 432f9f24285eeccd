import type { Command } from 'commander';
import { printJson } from '../output.ts';

export function addKeys(program: Command): void {
  program
    .command('keys')
    .description('Print the public keys to pin with "muster verify --keys", as JSON.')
    .argument('[id]', 'an incident, to include the keys of its agents')
    .option('--json', 'changes nothing: the output is always JSON')
    .action(async (id: string | undefined) => {
      const [{ withArchive }, { publicKeys }] = await Promise.all([
        import('../lifetime.ts'),
        import('../../service/incidents/export.ts'),
      ]);
      printJson(await withArchive((archive) => publicKeys(archive, id)));
    });
}
