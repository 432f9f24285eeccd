import type { Command } from 'commander';
import { addressSchema } from '../../service/shapes/remote-agents.ts';
import { parsedBy } from '../options.ts';
import { colour, inert, print, printError, printJson } from '../output.ts';
import type { FileVerification, VerifyOptions } from '../verify-file.ts';

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description('Check a record offline, and name the first bad entry.')
    .argument('<file>', 'a record, as written by --record')
    .option('--keys <file>', 'the public keys that it must be signed with, as printed by "muster keys"')
    .option(
      '--simulator <url>',
      'repeat the forecasts with this simulator, if the scenario has its own',
      parsedBy(addressSchema),
    )
    .option('--parent <file>', "of a fork: its parent's record, which is checked too")
    .option('--json', 'print the result as JSON, and nothing else')
    .action(async (file: string, options: VerifyOptions & { json?: boolean }) => {
      const { verifyFile } = await import('../verify-file.ts');
      const result = await verifyFile(file, options);
      if (options.json) printJson(result);
      if (result.error) {
        printError(`${file}:${result.error.line}: entry ${result.error.seq} is bad: ${result.error.problem}.`);
        process.exitCode = 1;
      } else if (!options.json) print(describe(file, result).join('\n'));
    });
}

function describe(file: string, result: FileVerification): string[] {
  const { entries, complete, keysPinned, forecasts, unchecked, forkedFrom, parentChecked } = result;
  const fork =
    forkedFrom &&
    `It is a fork of ${inert(forkedFrom.incidentId)} after entry ${forkedFrom.seq}: a what-if, which did not happen.`;
  return [
    `${colour.green('Valid.')} ${inert(file)} has ${entries} entries in an unbroken, sealed chain, with no stale commit and none without consent.`,
    complete ? 'It runs to the close of the incident.' : 'The incident was still open when the record was exported.',
    ...(fork
      ? [
          fork,
          parentChecked
            ? "Its past and its later evidence are its parent's."
            : colour.yellow('Its past is unchecked. Give its parent with --parent.'),
        ]
      : []),
    ...(forecasts === 'reproduced' ? ['The simulator reproduced every forecast.'] : []),
    ...unchecked.map(({ fromSeq, toSeq, domainVersion }) =>
      colour.yellow(
        `Forecasts are unchecked in entries ${fromSeq} to ${toSeq}: version ${inert(domainVersion)} of their simulator is not here.`,
      ),
    ),
    ...(unchecked.length > 0
      ? ['If it is a simulator of your own, give its config file with --config, or its address with --simulator.']
      : []),
    ...(forecasts === 'partial' ? ['The simulator reproduced every other forecast.'] : []),
    keysPinned
      ? 'It is signed with the pinned keys.'
      : colour.yellow(
          'No keys are pinned, so this proves only self-consistency: anyone could have made it. Pin them with --keys.',
        ),
  ];
}
