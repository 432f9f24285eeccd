import { type Command, Option } from 'commander';
import type { AuditQuery } from '../../features/access/shapes.ts';
import { AUDIT_ACTIONS } from '../../store/audit-tables.ts';
import { wholeNumber } from '../options.ts';
import { inert, print, printError, printJson } from '../output.ts';

export function addAudit(program: Command): void {
  program
    .command('audit')
    .description('Print the audit log, newest first.')
    .addOption(new Option('--action <action>', 'only this kind of event').choices(AUDIT_ACTIONS))
    .option('--by <name>', 'only what this person did')
    .option('--before <seq>', 'only events before this one', wholeNumber(0, 0x7fff_ffff))
    .option('--limit <n>', 'how many at most', wholeNumber(1, 100_000), 50)
    .option('--json', 'print {events, next} as JSON, and nothing else')
    .action(async ({ json, ...query }: AuditQuery & { json?: boolean }) => {
      const [{ withArchive }, { readAuditLog }] = await Promise.all([
        import('../lifetime.ts'),
        import('../../features/access/audit-log.ts'),
      ]);
      const page = await withArchive((archive) => readAuditLog(archive, query));
      if (json) return printJson(page);
      const lines = page.events.map(({ at, by, action, subject, detail }) =>
        inert(`${at}  ${by}  ${action}  ${subject}${detail && ` (${detail})`}`),
      );
      print(lines.join('\n') || 'No event matches.');
      if (page.next !== null) printError(`There are earlier events. Add --before ${page.next} for them.`);
    });
}
