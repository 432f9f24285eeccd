import type { Generated, SelectQueryBuilder } from 'kysely';
import { hashOf } from '../../protocol/canonical.ts';
import type { MemoryKind } from '../../protocol/recall.ts';
import type { EntryType } from '../../protocol/record/entry.ts';
import type { Follower } from '../../store/followers.ts';
import { Lookups } from '../../store/lookups.ts';
import type { Database, Tables } from '../../store/tables.ts';
import { type Earlier, memoryOf, type Remembered } from './memory-of.ts';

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
      about: string;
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
  /** For people: also match what a decision was about, which agents may not know. */
  withSubjects?: boolean;
  /** Leaves out the memories made since, so that the pages of one search do not shift. */
  upToId?: number | undefined;
  /** Only of incidents that have the first trait, and none of the others. */
  traits?: { with: string; without: string[] } | undefined;
}

export type MemoryRow = Remembered & { textHash: string };

export function memoriesIn(db: Database, scope: MemoryScope): SelectQueryBuilder<Tables, 'memories', MemoryRow> {
  const { domain, kind, topics, incidentId, exceptIncidentId, traits, upToId } = scope;
  const having = (some: string[]): SelectQueryBuilder<Tables, 'memory_traits', { incident_id: string }> =>
    db.selectFrom('memory_traits').select('memory_traits.incident_id').where('trait', 'in', some);
  return db
    .selectFrom('memories')
    .select(['incident_id as incidentId', 'seq', 'at', 'kind', 'topic', 'memories.text', 'text_hash as textHash'])
    .select('memories.about')
    .$if(upToId !== undefined, (query) => query.where('id', '<=', upToId ?? 0))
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
  async follow(tx, { incident, entries, afterSeq, toSeq }) {
    const lookups = new Lookups(tx);
    const made: (Remembered | null)[] = [];
    for (const entry of entries) {
      const before = { after: 0, before: entry.seq, order: 'desc' } as const;
      const earlier = (types: EntryType[], limit: number) => lookups.entries(incident.id, { ...before, types, limit });
      made.push(await memoryOf(incident, entry, earlier as Earlier));
    }
    const rows = made
      .filter((memory) => memory !== null)
      .map(({ incidentId, ...memory }) => ({
        ...memory,
        incident_id: incidentId,
        domain: incident.domain,
        text_hash: hashOf(memory.text),
      }));
    if (rows.length === 0) return;
    // After a migration that took the cursors away, these are the same memories in their older wording.
    await tx
      .deleteFrom('memories')
      .where('incident_id', '=', incident.id)
      .where('seq', '>', afterSeq)
      .where('seq', '<=', toSeq)
      .execute();
    await tx.insertInto('memories').values(rows).execute();
  },
  forget: (tx) => tx.deleteFrom('memories').execute(),
};
