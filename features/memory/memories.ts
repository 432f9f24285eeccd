import { type Embedder, embedderFor } from '../../models/embeddings.ts';
import type { Memory } from '../../protocol/recall.ts';
import type { Archive } from '../../service/process/archive.ts';
import type { Cursors } from '../../store/followers.ts';
import type { Store } from '../../store/store.ts';
import type { Database } from '../../store/tables.ts';
import { type MemoryRow, type MemoryScope, memoriesIn, memoryFollower } from './rows.ts';
import { traitsFollower } from './traits.ts';
import { Vectors } from './vectors.ts';
import { matchWords } from './words.ts';

/** How far down each ranking is read before the two are fused. */
const CANDIDATES = 100;
/** The usual constant of reciprocal rank fusion. */
const FUSION_K = 60;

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
  readonly #cursors: Cursors;

  constructor({ db, cursors }: Store, embedder: Embedder | null) {
    this.#db = db;
    this.#cursors = cursors;
    this.vectors = embedder && new Vectors(db, embedder);
  }

  async latest(scope: MemoryScope, limit: number): Promise<Memory[]> {
    await this.#cursors.catchUp(memoryFollower);
    const rows = await memoriesIn(this.#db, scope).orderBy('at', 'desc').orderBy('seq', 'desc').limit(limit).execute();
    return rows.map(({ textHash: _hash, ...memory }) => memory);
  }

  /** An endpoint that fails leaves the search to the words. */
  async search(text: string, scope: MemoryScope, limit: number): Promise<Found> {
    await this.#cursors.catchUp(memoryFollower);
    if (scope.traits) await this.#cursors.catchUp(traitsFollower);
    const [words, meaning] = await Promise.all([
      matchWords(this.#db, text, scope, CANDIDATES),
      this.vectors?.near(text, scope, CANDIDATES).catch((error: Error) => error) ?? [],
    ]);
    return meaning instanceof Error
      ? { memories: fuse({ words, meaning: [] }).slice(0, limit), problem: meaning.message }
      : { memories: fuse({ words, meaning }).slice(0, limit), problem: null };
  }

  async rebuild(): Promise<{ incidents: number; memories: number }> {
    await this.#cursors.rebuild(traitsFollower);
    const incidents = await this.#cursors.rebuild(memoryFollower);
    const { count } = await this.#db
      .selectFrom('memories')
      .select(({ fn }) => fn.countAll().as('count'))
      .executeTakeFirstOrThrow();
    return { incidents, memories: Number(count) };
  }
}

const opened = new WeakMap<Store, Memories>();

/** One for each store, since it caches vectors. */
export function memoriesOf({ store, settings }: Archive): Memories {
  const memories = opened.get(store) ?? new Memories(store, settings.embeddings && embedderFor(settings.embeddings));
  opened.set(store, memories);
  return memories;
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
