import type { Generated, SelectQueryBuilder } from 'kysely';
import { hashOf } from '../../protocol/canonical.ts';
import { type Memory, type MemoryKind, memoryOf } from '../../protocol/memory.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import type { Database, Tables } from '../tables.ts';

const ROWS_PER_INSERT = 500;

export interface MemoryTables {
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
  recalls: { incident_id: string; round: number; exchange: number; agent: string; body: string };
}

export interface MemoryScope {
  domain?: string | undefined;
  kind?: MemoryKind | undefined;
  topics?: string[] | undefined;
  incidentId?: string | undefined;
  exceptIncidentId?: string | undefined;
}

export type MemoryRow = Memory & { textHash: string };

export function memoriesIn(db: Database, scope: MemoryScope): SelectQueryBuilder<Tables, 'memories', MemoryRow> {
  const { domain, kind, topics, incidentId, exceptIncidentId } = scope;
  return db
    .selectFrom('memories')
    .select(['incident_id as incidentId', 'seq', 'at', 'kind', 'topic', 'memories.text', 'text_hash as textHash'])
    .where((where) => where.and({ domain, kind, incident_id: incidentId }))
    .$if(topics !== undefined, (query) => query.where('topic', 'in', topics ?? []))
    .$if(exceptIncidentId !== undefined, (query) => query.where('incident_id', '!=', exceptIncidentId ?? ''));
}

/** An entry is remembered in the transaction that writes it, so a search never lags behind the records. */
export async function rememberWithin(
  tx: Database,
  incident: { id: string; name: string; domain: string },
  entries: Entry[],
): Promise<number> {
  const rows = entries
    .flatMap((entry) => memoryOf(incident, entry) ?? [])
    .map(({ incidentId, ...memory }) => ({
      ...memory,
      incident_id: incidentId,
      domain: incident.domain,
      text_hash: hashOf(memory.text),
    }));
  for (let start = 0; start < rows.length; start += ROWS_PER_INSERT) {
    await tx
      .insertInto('memories')
      .values(rows.slice(start, start + ROWS_PER_INSERT))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  return rows.length;
}
