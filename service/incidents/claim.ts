import { describeIssues } from '../../protocol/message.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { FeatureRequest, Request } from '../../protocol/request.ts';
import { idSchema, type Scenario } from '../../protocol/scenario.ts';
import type { Write } from '../../store/writes.ts';
import type { Archive } from '../process/archive.ts';

/**
 * Stores a request under its id, unless there is an `objection`. The same id and body again is a retry, and fares as the
 * first did; another body is a conflict. Says whether it has had its result.
 */
export async function claimRequest(
  { store }: Archive,
  incidentId: string,
  id: string,
  request: Request | FeatureRequest,
  objection: string | null = null,
): Promise<'pending' | 'answered'> {
  const parsed = idSchema.safeParse(id);
  if (!parsed.success) throw new Refusal('invalid', `id: ${describeIssues(parsed.error)}`);
  const { scenario, fork } = (await store.ledgers.at(incidentId)).opening;
  if (
    (scenario as Scenario).script.some(({ evidence }) => evidence.id === id) ||
    fork?.arrivals.some((one) => one.id === id)
  ) {
    throw new Refusal('conflict', `The scenario's script already uses the id "${id}". Choose another.`);
  }
  const claimed = await store.requests.claim(incidentId, id, request, objection);
  if (!claimed) throw idTaken(id);
  if (claimed.status === 'refused') throw new Refusal('conflict', claimed.refusal);
  return claimed.status;
}

/** The same for a write that belongs to no one incident. Every attempt gets the memo and the time of the first. */
export async function claimWrite<Memo>({ store }: Archive, write: Write<Memo>): Promise<{ memo: Memo; at: string }> {
  const first = await store.writes.claim(write);
  if (!first) throw idTaken(write.id);
  return first;
}

export function idTaken(id: string): Refusal {
  return new Refusal('conflict', `The id "${id}" was already used for something else. Choose another.`);
}
