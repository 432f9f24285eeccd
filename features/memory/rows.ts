import type { Generated, SelectQueryBuilder } from 'kysely';
import { hashOf } from '../../protocol/canonical.ts';
import type { Memory, MemoryKind } from '../../protocol/recall.ts';
import type { Follower } from '../../store/followers.ts';
import type { Database, Tables } from '../../store/tables.ts';
import { memoryOf } from './memory-of.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    memories: {
      id: Generated<number>;
      incident_id: string;
      seq: number;
      domain: string;
      at: string;
      kind: MemoryKind;
      topic: string;
      text: string;
      text_hash: string;
    };
    /** By text, so that neither a repeat nor a rebuild pays twice. */
    embeddings: { model: string; text_hash: string; vector: string };
  }
}

export interface MemoryScope {
  domain?: string | undefined;
  kind?: MemoryKind | undefined;
  topics?: string[] | undefined;
  incidentId?: string | undefined;
  exceptIncidentId?: string | undefined;
  /** Only of incidents that have the first trait, and none of the others. */
  traits?: { with: string; without: string[] } | undefined;
}

export type MemoryRow = Memory & { textHash: string };

export function memoriesIn(db: Database, scope: MemoryScope): SelectQueryBuilder<Tables, 'memories', MemoryRow> {
  const { domain, kind, topics, incidentId, exceptIncidentId, traits } = scope;
  const having = (some: string[]): SelectQueryBuilder<Tables, 'memory_traits', { incident_id: string }> =>
    db.selectFrom('memory_traits').select('memory_traits.incident_id').where('trait', 'in', some);
  return db
    .selectFrom('memories')
    .select(['incident_id as incidentId', 'seq', 'at', 'kind', 'topic', 'memories.text', 'text_hash as textHash'])
    .where((where) => where.and({ domain, kind, incident_id: incidentId }))
    .$if(topics !== undefined, (query) => query.where('topic', 'in', topics ?? []))
    .$if(exceptIncidentId !== undefined, (query) => query.where('incident_id', '!=', exceptIncidentId ?? ''))
    .$if(traits !== undefined, (query) => query.where('incident_id', 'in', having([traits?.with ?? ''])))
    .$if(Boolean(traits?.without.length), (query) =>
      query.where('incident_id', 'not in', having(traits?.without ?? [])),
    );
}

export const memoryFollower: Follower<void> = {
  name: 'memory',
  async follow(tx, { incident, entries }) {
    const rows = entries
      .flatMap((entry) => memoryOf(incident, entry) ?? [])
      .map(({ incidentId, ...memory }) => ({
        ...memory,
        incident_id: incidentId,
        domain: incident.domain,
        text_hash: hashOf(memory.text),
      }));
    if (rows.length > 0) await tx.insertInto('memories').values(rows).execute();
  },
  forget: (tx) => tx.deleteFrom('memories').execute(),
};
