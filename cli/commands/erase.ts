import type { Command } from 'commander';
import { colour, inert, print, printJson } from '../output.ts';
import { userName } from '../user.ts';

export function addErase(program: Command): void {
  program
    .command('erase')
    .description("Remove all of an incident's content, for good. Only its id is kept, with who erased it and when.")
    .argument('<id>', 'the incident, open or closed')
    .option('--json', 'print {id, at, by, copies} as JSON, and nothing else')
    .action(async (id: string, { json }: { json?: boolean }) => {
      const [{ withMuster }, { eraseIncident }] = await Promise.all([
        import('../lifetime.ts'),
        import('../../service/incidents/erase.ts'),
      ]);
      const erased = await withMuster((muster) => eraseIncident(muster, id, userName()));
      if (json) return printJson(erased);
      print(
        `The incident ${inert(id)} is erased. Backups, and records or reports that were exported, are out of Muster's reach.`,
      );
      for (const copy of erased.copies) print(colour.yellow(`Some of it is still in ${inert(copy)}.`));
    });
}
