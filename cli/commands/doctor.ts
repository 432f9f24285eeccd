import type { Command } from 'commander';
import { colour, inert, print, printJson } from '../output.ts';

const PAINT = { ok: colour.green, absent: colour.yellow, failed: colour.red };

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('Say what is missing or misconfigured, and how to mend it.')
    .option('--json', 'print the findings as JSON, and nothing else')
    .action(async (options: { json?: boolean }) => {
      const checks = await (await import('../doctor/diagnose.ts')).diagnose(process.env);
      const healthy = checks.every(({ status }) => status !== 'failed');
      if (!healthy) process.exitCode = 1;
      if (options.json) return printJson({ healthy, checks });
      for (const { name, status, detail, fix } of checks) {
        print(`${PAINT[status](status.padEnd(7))} ${name.padEnd(12)} ${inert(detail)}`);
        if (fix) print(`${' '.repeat(21)}${colour.dim(fix)}`);
      }
    });
}
