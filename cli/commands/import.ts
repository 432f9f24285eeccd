import type { Command } from 'commander';
import { addImportCalls } from '../import/calls.ts';
import { addImportCap, addImportFirms } from '../import/evidence.ts';

/** Each adds one subcommand of `muster import`. */
const IMPORTERS: ((group: Command) => void)[] = [addImportCalls, addImportCap, addImportFirms];

export function addImport(program: Command): void {
  const group = program.command('import').description('Turn a public file into a scenario or evidence.');
  for (const add of IMPORTERS) add(group);
}
