import { EXTERNAL } from '../../domains/external/domain.ts';
import type { Edition } from '../../simulator/outside/asker.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import type { Archive } from '../process/archive.ts';

/** Undefined unless its simulator is another program. */
export async function editionOf(
  { store, simulators }: Archive,
  { id, domain }: Pick<StoredIncident, 'id' | 'domain'>,
): Promise<Edition | undefined> {
  return domain === EXTERNAL.id ? simulators.editionOf(await store.ledgers.at(id)) : undefined;
}

/** The version that its outside simulator last reported. The record has it, unless it is new. */
export async function outsideVersionOf(archive: Archive, incident: StoredIncident): Promise<string | undefined> {
  const edition = await editionOf(archive, incident);
  return edition && ((await archive.store.simulators.named(edition.name))?.version ?? edition.version);
}

/** Asks the simulators of open incidents for their versions, and gives the ids of the incidents whose own has changed. */
export async function findOutdated(archive: Archive, only: string | undefined): Promise<string[]> {
  if ((await archive.store.simulators.list()).length === 0) return [];
  const versions = new Map<string, Promise<string | undefined>>();
  const outdated = (await archive.store.epochs.unfinished(only)).map(async (incident) => {
    const edition = await editionOf(archive, incident);
    if (!edition) return [];
    const { name, version } = edition;
    if (!versions.has(name)) versions.set(name, archive.simulators.outside.versionOf(name));
    return ((await versions.get(name)) ?? version) === version ? [] : [incident.id];
  });
  return (await Promise.all(outdated)).flat();
}
