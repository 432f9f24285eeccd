import { topicsForAgents } from '../../protocol/recall.ts';
import { type Archive, requireIncident } from '../../service/process/archive.ts';
import type { Found } from './memories.ts';
import { memoriesOf } from './memories.ts';
import type { MemoryQuery, MemoryResults } from './shapes.ts';

/** For people, who may see every secret. */
export async function searchMemory(archive: Archive, query: MemoryQuery): Promise<MemoryResults> {
  const { q, limit, cursor, ...filter } = query;
  const memory = memoriesOf(archive);
  const [upToId = await memory.lastId(), offset = 0] = cursor?.split('-').map(Number) ?? [];
  const scope = { ...filter, upToId, withSubjects: true };
  const latest = async (): Promise<Found> => ({
    memories: (await memory.latest(scope, limit + 1, offset)).map((one) => ({ ...one, foundBy: [] })),
    problem: null,
  });
  const { memories, problem } = q === '' ? await latest() : await memory.search(q, scope, limit + 1, offset);
  const shown = memories.slice(0, limit).map(async (one) => {
    const { name, domain, agentKinds } = await requireIncident(archive, one.incidentId);
    const topics = topicsForAgents(archive.domains.find(({ id }) => id === domain)?.recallable);
    return { ...one, incidentName: name, agentKinds, recallable: topics.includes(one.topic) };
  });
  return {
    memories: await Promise.all(shown),
    next: memories.length > limit ? `${upToId}-${offset + limit}` : null,
    method: memory.vectors && problem === null ? 'fused' : 'full-text',
    embeddings: memory.vectors && { model: memory.vectors.model, waiting: await memory.vectors.waiting(), problem },
  };
}

/** Also embeds every text that has no vector, if an endpoint is configured. */
export async function rebuildMemory(
  archive: Archive,
): Promise<{ incidents: number; memories: number; embedded: number }> {
  const memory = memoriesOf(archive);
  const rebuilt = await memory.rebuild();
  let embedded = 0;
  for (let more = await memory.vectors?.embedMore(); more; more = await memory.vectors?.embedMore()) embedded += more;
  return { ...rebuilt, embedded };
}
