import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { inert, print, printJson } from '../output.ts';
import { userName } from '../user.ts';

export function addReport(program: Command): void {
  program
    .command('report')
    .description('Write a review of an incident as one HTML file, for someone with no account.')
    .argument('<id>', 'the incident')
    .requiredOption('--out <file>', 'where to write it')
    .option('--secrets', 'include what the agents did not disclose')
    .option('--json', 'print {id, out, secrets} as JSON, and nothing else')
    .action(async (id: string, { out, secrets = false, json }: { out: string; secrets?: boolean; json?: boolean }) => {
      const [{ withArchive }, { requireWritable }, { writeReport }, { audit }] = await Promise.all([
        import('../lifetime.ts'),
        import('../out-file.ts'),
        import('../../features/review/report/report.ts'),
        import('../../store/audit.ts'),
      ]);
      await requireWritable(out, '--out');
      await withArchive(async (archive) => {
        await writeFile(out, await writeReport(archive, id, { secrets }));
        await audit(archive.store.db, {
          action: 'exported',
          by: userName(),
          subject: id,
          detail: `a report${secrets ? ', with secrets' : ''}`,
        });
      });
      if (json) printJson({ id, out, secrets });
      else
        print(
          `The report is in ${inert(out)}. It ${secrets ? 'includes' : 'leaves out'} what the agents did not disclose.`,
        );
    });
}
