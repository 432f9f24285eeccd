import { stat } from 'node:fs/promises';
import { isGameFolder, readGameFolder } from '../../domains/table/import/game-folder.ts';
import { readGeniusFolder, xmlFilesIn } from '../../domains/table/import/genius-folder.ts';
import { parseDocument } from '../../files/document.ts';
import { suggest } from '../../files/spelling.ts';
import { readText } from '../../files/text.ts';
import type { Domain } from '../../protocol/domain.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { loadDomains } from '../process/config.ts';
import { besideFile, requireAttachmentsFit, withAttachments } from './attachments.ts';
import { presetFile, presetNames } from './presets.ts';
import { type LoadedScenario, validateScenario } from './validate.ts';

/**
 * A file, a folder or a preset. It reads any path, so a name from the network goes to `loadPreset` instead. `parties` chooses
 * among the profiles of a Genius folder.
 */
export async function loadScenario(
  name: string,
  given?: readonly Domain[],
  parties?: string[],
): Promise<LoadedScenario> {
  const domains = given ?? (await loadDomains(process.env));
  const found = await stat(name).catch(() => null);
  if (found?.isDirectory() && !(await isGameFolder(name)) && (await xmlFilesIn(name)).length > 0) {
    return validateScenario(await readGeniusFolder(name, parties), domains);
  }
  if (parties)
    throw new Refusal('invalid', `${name} is not a Genius folder, so it has no profiles for --parties to choose.`);
  if (!found) return loadPreset(name, domains, 'is not a file, a folder or a preset');
  return found.isDirectory() ? validateScenario(await readGameFolder(name), domains) : loadFile(name, domains);
}

export async function loadPreset(
  name: string,
  domains: readonly Domain[],
  absent = 'is not a preset',
): Promise<LoadedScenario> {
  const file = await presetFile(name);
  if (!file) throw new Refusal('invalid', `"${name}" ${absent}. ${suggest(name, await presetNames())}`);
  return loadFile(file, domains);
}

async function loadFile(file: string, domains: readonly Domain[]): Promise<LoadedScenario> {
  const source = parseDocument(await readText(file, LIMITS.scenarioBytes), file);
  const loaded = validateScenario(await withAttachments(source, domains, besideFile(file)), domains);
  requireAttachmentsFit(file, loaded.scenario);
  return loaded;
}
