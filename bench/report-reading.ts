import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { parse } from 'csv-parse/sync';
import { type Reading, readingOf } from '../domains/kit/reports/reading.ts';
import type { Vocabulary } from '../domains/kit/reports/vocabulary.ts';
import { openReaders } from '../features/dispatcher/readers/open.ts';
import { Panel, understand } from '../features/dispatcher/understand.ts';
import { readSettings } from '../features/index.ts';
import { packagePath } from '../files/package-path.ts';
import { loadScenario } from '../service/scenario/load.ts';
import { judge, median, note } from './rig/figures.ts';

// How the dispatcher that MUSTER_DISPATCHER names reads a caller's first words. `--cases` lists each that is not right.
// Usage: npx tsx bench/report-reading.ts [FILE.csv…] [--cases]

const PLAIN_TARGET = 0.9;

interface Case {
  world: 'ship' | 'fleet';
  kind: 'plain' | 'denial' | 'mixed' | 'none';
  /** Any of several, with a slash between. */
  topic: string;
  place: string;
  claim: 'so' | 'not' | 'none';
  text: string;
}

const OUTCOMES = ['right', 'asked', 'wrong', 'opposite'] as const;

/** To report what the words deny or do not claim, or to deny what they report, is `opposite`. */
function outcomeOf({ topic, place, claim }: Case, reading: Reading): (typeof OUTCOMES)[number] {
  if (reading.problem !== null) return claim === 'none' ? 'right' : 'asked';
  if (reading.present !== (claim === 'so')) return 'opposite';
  return claim !== 'none' && topic.split('/').includes(reading.topic) && place === reading.place ? 'right' : 'wrong';
}

async function vocabularyOf(preset: string): Promise<Vocabulary> {
  const { domain, scenario } = await loadScenario(preset);
  if (!domain.reports) throw new Error(`${preset} takes no reports.`);
  return domain.reports.vocabulary(scenario);
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { cases: { type: 'boolean' } } });
const worlds = { ship: await vocabularyOf('ship/flood-and-fire'), fleet: await vocabularyOf('dispatch/honest') };
const readers = openReaders(readSettings(process.env));

for (const file of positionals.length > 0 ? positionals : [packagePath('bench', 'reports', 'held-out.csv')]) {
  const results: { kind: Case['kind']; outcome: string; readBy: string; ms: number }[] = [];
  for (const one of parse<Case>(readFileSync(file), { columns: true })) {
    const panel = new Panel(readers.forConversation(), ({ kind }, error) => note(`${kind} failed: ${error}`));
    const startedAt = performance.now();
    const hearing = await understand(worlds[one.world], one.text, panel);
    const outcome = outcomeOf(one, readingOf(worlds[one.world], hearing, {}));
    results.push({ kind: one.kind, outcome, readBy: panel.readBy, ms: performance.now() - startedAt });
    if (values.cases && outcome !== 'right') note(`${outcome}: ${one.text} ${JSON.stringify(hearing.points)}`);
  }
  const count = (kind: string | null, outcome: string | null): number =>
    results.filter((one) => one.kind === (kind ?? one.kind) && one.outcome === (outcome ?? one.outcome)).length;
  const readBy = [...new Set(results.map((one) => one.readBy))].sort().join(' and ');
  note(`${basename(file)}: read by ${readBy}, in ${Math.round(median(results.map(({ ms }) => ms)))} ms at the median`);
  for (const kind of new Set(results.map((one) => one.kind)))
    note(`${kind}: ${OUTCOMES.map((outcome) => `${count(kind, outcome)} ${outcome}`).join(', ')}`);
  judge(count(null, 'opposite') === 0, `${count(null, 'opposite')} of ${results.length} read as their opposite`);
  const [right, plain] = [count('plain', 'right'), count('plain', null)];
  judge(right >= PLAIN_TARGET * plain, `${right} of ${plain} plain reports read rightly without a question`);
}
