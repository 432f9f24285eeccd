import { Refusal } from '../../protocol/refusal.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import { type Archive, requireIncident } from '../process/archive.ts';

/** The entry asked for or, if none was, the last. */
export async function requireSeq(
  archive: Archive,
  id: string,
  asked: number | undefined,
): Promise<{ incident: StoredIncident; seq: number }> {
  const incident = await requireIncident(archive, id);
  const { seq } = incident.tip;
  if ((asked ?? seq) > seq) throw new Refusal('not-found', `The record of "${id}" ends at entry ${seq}.`);
  return { incident, seq: asked ?? seq };
}
