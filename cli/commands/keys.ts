import type { Command } from 'commander';
import type { Archive } from '../../service/process/archive.ts';
import { printError, printJson } from '../output.ts';
import { userName } from '../user.ts';

export function addKeys(program: Command): void {
  program
    .command('keys')
    .description('Print the public keys to pin with "muster verify --keys", as JSON.')
    .argument('[id]', 'an incident, for the keys that it and its agents sign with')
    .option('--json', 'changes nothing: the output is always JSON')
    .action((id: string | undefined) => printKeys(id))
    .command('rotate')
    .description('Give new incidents new keys. Open ones go on with theirs, and old records still verify.')
    .allowExcessArguments(false)
    .action(() => printKeys(undefined, rotate));
}

async function printKeys(id: string | undefined, first?: (archive: Archive) => Promise<void>): Promise<void> {
  const [{ withArchive }, { publicKeys }] = await Promise.all([
    import('../lifetime.ts'),
    import('../../service/incidents/export.ts'),
  ]);
  await withArchive(async (archive) => {
    await first?.(archive);
    printJson(await publicKeys(archive, id));
  });
}

async function rotate({ store }: Archive): Promise<void> {
  await store.keyrings.rotate(userName());
  const remotes = (await store.remoteAgents.list()).map(({ name }) => name).join(', ');
  printError('New incidents are signed with the new "serviceKey" from now on.');
  if (remotes) printError(`Give it to the remote agents that list the keys they serve: ${remotes}.`);
}
