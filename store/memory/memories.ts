import type { Memory } from '../../protocol/memory.ts';
import type { Records } from '../records.ts';
import type { TurnKey } from '../steps.ts';
import type { Database } from '../tables.ts';
import { type MemoryRow, type MemoryScope, memoriesIn, rememberWithin } from './rows.ts';
import { type Embedder, Vectors } from './vectors.ts';
import { matchWords } from './words.ts';

/** How far down each ranking is read before the two are fused. */
const CANDIDATES = 100;
/** The usual constant of reciprocal rank fusion. */
const FUSION_K = 60;
const ENTRIES_PER_READ = 2_000;

type Way = 'words' | 'meaning';

export interface Found {
  memories: (Memory & { foundBy: Way[] })[];
  /** Why meaning was not used, though it is configured. */
  problem: string | null;
}

/** What the records hold of reports, decisions and outcomes, across incidents. */
export class Memories {
  /** Null unless an embeddings endpoint is configured. */
  readonly vectors: Vectors | null;
  readonly #db: Database;
  readonly #records: Records;

  constructor(db: Database, records: Records, embedder: Embedder | null) {
    this.#db = db;
    this.#records = records;
    this.vectors = embedder && new Vectors(db, embedder);
  }

  async latest(scope: MemoryScope, limit: number): Promise<Memory[]> {
    const rows = await memoriesIn(this.#db, scope).orderBy('at', 'desc').orderBy('seq', 'desc').limit(limit).execute();
    return rows.map(({ textHash: _hash, ...memory }) => memory);
  }

  /** An endpoint that fails leaves the search to the words. */
  async search(text: string, scope: MemoryScope, limit: number): Promise<Found> {
    const [words, meaning] = await Promise.all([
      matchWords(this.#db, text, scope, CANDIDATES),
      this.vectors?.near(text, scope, CANDIDATES).catch((error: Error) => error) ?? [],
    ]);
    return meaning instanceof Error
      ? { memories: fuse({ words, meaning: [] }).slice(0, limit), problem: meaning.message }
      : { memories: fuse({ words, meaning }).slice(0, limit), problem: null };
  }

  /** Makes every memory anew from the records, an incident at a time, so that searches go on meanwhile. */
  async rebuild(): Promise<{ incidents: number; memories: number }> {
    const incidents = await this.#db.selectFrom('incidents').select(['id', 'name', 'domain']).execute();
    let memories = 0;
    for (const incident of incidents) {
      await this.#db.deleteFrom('memories').where('incident_id', '=', incident.id).execute();
      for (let afterSeq = 0, more = true; more; afterSeq += ENTRIES_PER_READ) {
        const entries = await this.#records.read(incident.id, { afterSeq, limit: ENTRIES_PER_READ });
        memories += await rememberWithin(this.#db, incident, entries);
        more = entries.length === ENTRIES_PER_READ;
      }
    }
    return { incidents: incidents.length, memories };
  }

  /** What an agent recalled for a turn, or null if it has not. */
  async recalled({ incidentId, round, exchange, agent }: TurnKey): Promise<Memory[] | null> {
    const row = await this.#db
      .selectFrom('recalls')
      .select('body')
      .where((where) => where.and({ incident_id: incidentId, round, exchange, agent }))
      .executeTakeFirst();
    return row ? JSON.parse(row.body) : null;
  }

  /** The first attempt to keep some wins, and every attempt gets the winner's. */
  async keepRecalled({ incidentId, round, exchange, agent }: TurnKey, memories: Memory[]): Promise<Memory[]> {
    const { body } = await this.#db
      .insertInto('recalls')
      .values({ incident_id: incidentId, round, exchange, agent, body: JSON.stringify(memories) })
      .onConflict((conflict) => conflict.columns(['incident_id', 'round', 'exchange', 'agent']).doUpdateSet({ agent }))
      .returning('body')
      .executeTakeFirstOrThrow();
    return JSON.parse(body);
  }
}

function fuse(rankings: Record<Way, MemoryRow[]>): Found['memories'] {
  const fused = new Map<string, { score: number; memory: Found['memories'][number] }>();
  for (const way of ['words', 'meaning'] as const) {
    for (const [rank, { textHash: _hash, ...memory }] of rankings[way].entries()) {
      const key = `${memory.incidentId}/${memory.seq}`;
      const known = fused.get(key) ?? { score: 0, memory: { ...memory, foundBy: [] } };
      known.score += 1 / (FUSION_K + rank + 1);
      known.memory.foundBy.push(way);
      fused.set(key, known);
    }
  }
  return [...fused.values()].sort((a, b) => b.score - a.score).map(({ memory }) => memory);
}
