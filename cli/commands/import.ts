import type { Command } from 'commander';
import { addImportCalls } from './import-calls.ts';

/** Each adds one subcommand of `muster import`. */
const IMPORTERS: ((group: Command) => void)[] = [addImportCalls];

export function addImport(program: Command): void {
  const group = program.command('import').description('Turn a public file into a scenario or evidence.');
  for (const add of IMPORTERS) add(group);
}
