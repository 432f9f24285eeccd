// Muster's parties beside those of NegMAS, on the same tables.
// Usage: npx tsx bench/negmas.ts FOLDER_OF_GENIUS_FOLDERS PYTHON, where that Python has negmas and negmas-genius-agents.
import { execFileSync } from 'node:child_process';
import { allPrivate } from '../domains/table/generate.ts';
import { packagePath } from '../files/package-path.ts';
import { note } from './rig/figures.ts';
import { describe, negotiateEach, type Result, summarise } from './tables/results.ts';
import { inThrees, wholeTables } from './tables/sets.ts';

const NEGOTIATORS = [
  ...[
    'BoulwareTBNegotiator',
    'LinearTBNegotiator',
    'ConcederTBNegotiator',
    'NaiveTitForTatNegotiator',
    'MiCRONegotiator',
  ],
  ...['Atlas3', 'Caduceus', 'PonPokoAgent', 'AgreeableAgent2018', 'AgentGG'],
];
/** As many steps as Muster has exchanges, and the competition's own 180. */
const STEPS = [12, 180];

const [folder, python] = process.argv.slice(2);
if (!folder || !python) throw new Error('Give a folder that holds Genius folders, and a Python that has NegMAS.');
const tables = inThrees(await wholeTables(folder));

note(`Muster, default: ${describe(summarise(await negotiateEach(tables)))}`);
note(`Muster, private: ${describe(summarise(await negotiateEach(tables.map(allPrivate))))}`);
for (const steps of STEPS) {
  for (const negotiator of NEGOTIATORS) {
    const input = JSON.stringify({ tables, negotiator, steps });
    const output = execFileSync(python, [packagePath('bench', 'tables', 'negmas_peer.py')], {
      input,
      encoding: 'utf8',
    });
    const results: Result[] = JSON.parse(output).map((result: object, at: number) => ({
      ...result,
      scenario: tables[at],
    }));
    note(`${negotiator}, ${steps} steps: ${describe(summarise(results))}`);
  }
}
