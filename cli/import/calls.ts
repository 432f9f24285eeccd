import type { Command } from 'commander';
import type { Imported } from '../../domains/dispatch/import/file.ts';
import type { CallsFlags } from '../../domains/dispatch/import/flags.ts';
import { printError, printJson } from '../output.ts';
import { writeOut } from './write-out.ts';

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addImportCalls(group: Command): void {
  group
    .command('calls')
    .description("Turn a dispatch system's export of calls into a dispatch scenario.")
    .argument('<file>', 'delimited text, with a row for each call or for each responding unit')
    .option('--out <file>', 'write the scenario here, as YAML or .json, instead of printing it')
    .option('--column <role=name>', 'say which column is which, as in received="Call Time"; repeatable', repeated)
    .option('--date-order <order>', 'mdy, dmy or ymd, for dates such as 04/05/2020')
    .option('--time-zone <zone>', 'the zone of times that have none, such as America/Los_Angeles')
    .option('--type <name=severity:kinds>', 'a call type, as in "Crash=urgent:ambulance+police"; repeatable', repeated)
    .option('--unit-type <name=kind>', 'a type of unit, as in QRV=ambulance; repeatable', repeated)
    .option('--day <date>', 'keep only the calls of this date, such as 2020-04-18')
    .option('--json', 'print the counts and the skipped rows as JSON, and nothing else')
    .action(async (file: string, { out, json, ...flags }: CallsFlags & { out?: string; json?: boolean }) => {
      const { importCallsFile, scenarioText } = await import('../../domains/dispatch/import/file.ts');
      const { scenario, ...report } = await importCallsFile(file, flags);
      const text = scenarioText(scenario, /\.json$/i.test(out ?? '') ? 'json' : 'yaml');
      if (out !== undefined) await writeOut(out, text);
      if (json) return printJson(report);
      if (out === undefined) process.stdout.write(text);
      printError(describe(file, report, out).join('\n'));
    });
}

function describe(file: string, { calls, units, skipped, notes }: Omit<Imported, 'scenario'>, out?: string): string[] {
  const count = (number: number, thing: string): string => `${number} ${thing}${number === 1 ? '' : 's'}`;
  return [
    ...skipped.map(({ line, reason }) => `${file}:${line}: skipped: ${reason}.`),
    `Imported ${count(calls, 'call')} and ${count(units, 'unit')}, and skipped ${count(skipped.length, 'row')}.`,
    ...notes,
    ...(out === undefined ? [] : [`Run it with: muster run ${out}`]),
  ];
}
