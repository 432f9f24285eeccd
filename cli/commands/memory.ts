import { type Command, InvalidArgumentError, Option } from 'commander';
import { MEMORY_KINDS, type MemoryKind } from '../../protocol/recall.ts';
import { wholeNumber } from '../options.ts';
import { colour, inert, print, printError, printJson } from '../output.ts';

interface SearchOptions {
  kind?: MemoryKind;
  limit: number;
  cursor?: string;
  json?: boolean;
}

const load = () => Promise.all([import('../lifetime.ts'), import('../../features/memory/search.ts')]);

function cursor(text: string): string {
  if (!/^\d{1,15}-\d{1,6}$/.test(text)) throw new InvalidArgumentError('Give what the page before printed.');
  return text;
}

export function addMemory(program: Command): void {
  const group = program.command('memory').description('Search the reports, decisions and outcomes of all incidents.');
  group
    .command('search')
    .description('List the memories that best match some words.')
    .argument('<words...>')
    .addOption(new Option('--kind <kind>', 'only memories of this kind').choices(MEMORY_KINDS))
    .option('--limit <number>', 'the most to list', wholeNumber(1, 100), 10)
    .option('--cursor <next>', 'go on from the page that gave this', cursor)
    .option('--json', 'print the results as JSON, and nothing else')
    .action(search);
  group
    .command('rebuild')
    .description('Make every memory anew from the records, and embed those that have no vector.')
    .option('--json', 'print the counts as JSON, and nothing else')
    .action(rebuild);
}

async function search(words: string[], { json, ...query }: SearchOptions): Promise<void> {
  const [{ withArchive }, { searchMemory }] = await load();
  const results = await withArchive((archive) => searchMemory(archive, { q: words.join(' '), ...query }));
  if (json) return printJson(results);
  for (const { incidentId, seq, kind, text, about } of results.memories) {
    print(`${colour.dim(`${incidentId}, entry ${seq}, ${kind}:`)} ${inert(text)}`);
    if (about) print(colour.dim(`  ${inert(about)}`));
  }
  const way = results.method === 'fused' ? 'full-text search and vector similarity' : 'full-text search';
  printError(`${results.memories.length} found by ${way}. ${results.embeddings?.problem ?? ''}`.trim());
  if (results.next) printError(`There are more. Add --cursor ${results.next} for the next page.`);
}

async function rebuild({ json }: { json?: boolean }): Promise<void> {
  const [{ withArchive }, { rebuildMemory }] = await load();
  const counts = await withArchive(rebuildMemory);
  if (json) return printJson(counts);
  print(`Incidents read: ${counts.incidents}. Memories: ${counts.memories}. Texts embedded: ${counts.embedded}.`);
}
