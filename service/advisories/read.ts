import type { StoredAdvisory } from '../../store/advisories.ts';
import { type Archive, requireIncident } from '../archive.ts';
import { Refusal } from '../refusal.ts';
import type { Advisory, AdvisoryList, AdvisoryQuery } from '../shapes/advisories.ts';

export async function listAdvisories(
  archive: Archive,
  { incident, open, limit }: AdvisoryQuery,
): Promise<AdvisoryList> {
  if (incident !== undefined) await requireIncident(archive, incident);
  const found = await archive.store.advisories.list({ incidentId: incident, open, limit: limit + 1 });
  return { advisories: found.slice(0, limit).map(shown), more: found.length > limit };
}

export async function requireAdvisory(archive: Archive, incidentId: string, id: string): Promise<StoredAdvisory> {
  await requireIncident(archive, incidentId);
  const advisory = await archive.store.advisories.find(incidentId, id);
  if (!advisory) throw new Refusal('not-found', `Incident "${incidentId}" has no advisory "${id}".`);
  return advisory;
}

export function shown({ stage: _stage, ...advisory }: StoredAdvisory): Advisory {
  return advisory;
}
