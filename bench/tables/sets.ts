import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../../domains/table/domain.ts';
import { fairestDeals } from '../../domains/table/fairness.ts';
import { generateTable } from '../../domains/table/generate.ts';
import type { TableScenario } from '../../domains/table/schema.ts';
import { Stakes } from '../../domains/table/stakes.ts';
import { openTable } from '../../domains/table/world.ts';
import { loadScenario } from '../../service/scenario/load.ts';

const SEATS = 3;
/** The strategy was tuned on seeds up to 300. */
const FIRST_UNSEEN_SEED = 1001;

const hasDeal = (scenario: TableScenario): boolean => fairestDeals(new Stakes(openTable(scenario))).length > 0;

/** Each Genius folder with all its filled-in profiles at one table. */
export async function wholeTables(folder: string): Promise<TableScenario[]> {
  const folders = readdirSync(folder, { withFileTypes: true }).filter((found) => found.isDirectory());
  const loaded = await Promise.all(folders.map(({ name }) => loadScenario(join(folder, name), [table])));
  return loaded.map(({ scenario }) => scenario as TableScenario);
}

/** The profiles of each folder in threes, by the order of their names, with none used twice. */
export function inThrees(tables: TableScenario[]): TableScenario[] {
  return tables
    .flatMap((whole) =>
      Array.from({ length: Math.floor(whole.parties.length / SEATS) }, (_none, at) => ({
        ...whole,
        parties: whole.parties.slice(SEATS * at, SEATS * (at + 1)),
      })),
    )
    .filter(hasDeal);
}

export function generatedTables(count: number): TableScenario[] {
  return Array.from({ length: count }, (_none, at) => generateTable(FIRST_UNSEEN_SEED + at)).filter(hasDeal);
}
