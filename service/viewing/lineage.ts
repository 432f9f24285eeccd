import type { StoredIncident } from '../../store/incidents.ts';
import { type Archive, requireIncident } from '../process/archive.ts';
import type { Branch, Lineage } from '../shapes/forks.ts';
import { standingOf } from './standing.ts';

export async function lineageOf(archive: Archive, id: string): Promise<Lineage> {
  const incident = await requireIncident(archive, id);
  const branches = (some: StoredIncident[]): Promise<Branch[]> =>
    Promise.all(some.map((one) => branchOf(archive, one)));
  return {
    self: await branchOf(archive, incident),
    ancestors: await branches(await ancestorsOf(archive, incident)),
    forks: await branches(await archive.store.incidents.forksOf(id)),
  };
}

/** The parent first. */
export async function ancestorsOf(archive: Archive, { setup }: StoredIncident): Promise<StoredIncident[]> {
  const parent = setup.fork && (await archive.store.incidents.find(setup.fork.from.incidentId));
  return parent ? [parent, ...(await ancestorsOf(archive, parent))] : [];
}

/** Its changes are named by id, since the kind of evidence and what it says may be a secret. */
export async function branchOf({ store }: Archive, incident: StoredIncident): Promise<Branch> {
  const standing = standingOf(incident, incident.tip.seq, incident.tip.head);
  const changes = incident.setup.fork && (await store.ledgers.at(incident.id, incident.tip)).opening.fork?.changes;
  if (!changes) return { ...standing, changes: [] };
  const { evidence, without, choose, agents, unseated = [] } = changes;
  return {
    ...standing,
    changes: [
      ...without.map((id) => `Without the evidence "${id}".`),
      ...evidence.map(({ evidence: { id } }) => `With the new evidence "${id}".`),
      ...(choose ? [`With the option ${choose.option}: ${choose.reason}`] : []),
      ...(agents ? [`With agents of the kind ${agents}.`] : []),
      ...unseated.map((seat) => `With rules in the seat of ${seat}, which a person held.`),
    ],
  };
}
