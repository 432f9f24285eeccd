import { Refusal } from '../../protocol/refusal.ts';
import { type Archive, requireIncident } from '../../service/process/archive.ts';
import type { Advisory, AdvisoryList, AdvisoryQuery, Audiences } from './shapes.ts';
import type { StoredAdvisory } from './store.ts';
import { advisoriesOf } from './store.ts';

export async function listAdvisories(
  archive: Archive,
  { incident, open, limit }: AdvisoryQuery,
): Promise<AdvisoryList> {
  if (incident !== undefined) await requireIncident(archive, incident);
  const found = await advisoriesOf(archive.store).list({ incidentId: incident, open, limit: limit + 1 });
  return { advisories: found.slice(0, limit).map(shown), more: found.length > limit };
}

export async function requireAdvisory(archive: Archive, incidentId: string, id: string): Promise<StoredAdvisory> {
  await requireIncident(archive, incidentId);
  const advisory = await advisoriesOf(archive.store).find(incidentId, id);
  if (!advisory) throw new Refusal('not-found', `Incident "${incidentId}" has no advisory "${id}".`);
  return advisory;
}

export function shown({ stage: _stage, ...advisory }: StoredAdvisory): Advisory {
  return advisory;
}

export async function audiencesOf(archive: Archive, incidentId: string): Promise<Audiences> {
  const { afterCommit } = (await requireIncident(archive, incidentId)).setup;
  return (afterCommit?.advisories as Audiences | undefined) ?? { audiences: [] };
}
