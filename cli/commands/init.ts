import { type Command, Option } from 'commander';
import { inert, print, printJson } from '../output.ts';

export function addInit(program: Command): void {
  program
    .command('init')
    .description('Write a working project, to change into your own.')
    .argument('[folder]', 'where to write it', '.')
    .addOption(
      new Option('--kind <kind>', 'a simulator and an agent in Python, or a domain in TypeScript')
        .choices(['python', 'typescript'])
        .default('python'),
    )
    .option('--json', 'print the files and the next commands as JSON, and nothing else')
    .action(async (folder: string, { kind, json }: { kind: 'python' | 'typescript'; json?: boolean }) => {
      const { files, commands } = await (await import('../write-project.ts')).writeProject(folder, kind);
      if (json) return printJson({ files, commands });
      print(`Wrote ${files.join(', ')} in ${folder === '.' ? 'this folder' : inert(folder)}. To run it, from there:\n`);
      print(commands.map((command) => `  ${command}`).join('\n'));
    });
}
