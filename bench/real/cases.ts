import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { xmlFilesIn } from '../../domains/table/import/genius-folder.ts';
import type { TableScenario } from '../../domains/table/schema.ts';
import { wildfire } from '../../domains/wildfire/domain.ts';
import { generateScenario } from '../../domains/wildfire/generate.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import type { LoadedScenario } from '../../service/scenario/validate.ts';

const PARTIES = 3;
/** A prompt grows with the issues, and reading it is most of a model's time on a processor. */
const MOST_ISSUES = 6;

export interface Case extends LoadedScenario {
  name: string;
  /** The figure of its outcome by which a run is judged. */
  quality: string;
}

/** The first three profiles of each Genius folder, and then further threes, from the folders with the fewest issues first. */
export async function tablesIn(root: string, count: number): Promise<Case[]> {
  const tables: (Case & { issues: number; isFirst: boolean })[] = [];
  for (const name of (await readdir(root)).sort()) {
    const folder = join(root, name);
    const profiles = await profilesIn(folder);
    for (let turn = 0; (turn + 1) * PARTIES <= profiles.length; turn++) {
      const loaded = await loadScenario(folder, undefined, profiles.slice(turn * PARTIES, (turn + 1) * PARTIES));
      const issues = (loaded.scenario as TableScenario).issues.length;
      tables.push({ ...loaded, name: `${name}/${turn + 1}`, quality: 'nashShare', issues, isFirst: turn === 0 });
    }
  }
  const small = tables.filter(({ issues }) => issues <= MOST_ISSUES);
  const further = small.filter(({ isFirst }) => !isFirst).sort((a, b) => a.issues - b.issues);
  return [...small.filter(({ isFirst }) => isFirst), ...further].slice(0, count);
}

/** The files that can take a seat, which the domain's own file and blank profiles cannot. */
async function profilesIn(folder: string): Promise<string[]> {
  const names = (await xmlFilesIn(folder)).map((path) => basename(path));
  const seated = await Promise.allSettled(names.map((name) => loadScenario(folder, undefined, [name])));
  return names.filter((_name, index) => seated[index]?.status === 'fulfilled');
}

/** With no disruption, so each is one decision. */
export function wildfires(count: number): Case[] {
  return Array.from({ length: count }, (_none, index) => ({
    domain: wildfire,
    scenario: generateScenario(index + 1),
    name: `wildfire/${index + 1}`,
    quality: 'loss',
  }));
}
