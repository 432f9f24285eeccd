import { type Embedder, embedderFor } from '../../models/embeddings.ts';
import type { Archive } from '../../service/process/archive.ts';
import type { Cursors } from '../../store/followers.ts';
import type { Store } from '../../store/store.ts';
import type { Database } from '../../store/tables.ts';
import type { Remembered } from './memory-of.ts';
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
  memories: (Remembered & { foundBy: Way[] })[];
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

  async latest(scope: MemoryScope, limit: number, offset = 0): Promise<Remembered[]> {
    await this.#cursors.catchUp(memoryFollower);
    const rows = await memoriesIn(this.#db, scope)
      .orderBy('at', 'desc')
      .orderBy('seq', 'desc')
      .orderBy('incident_id')
      .limit(limit)
      .offset(offset)
      .execute();
    return rows.map(({ textHash: _hash, ...memory }) => memory);
  }

  /** The id of the newest memory, for `upToId`. */
  async lastId(): Promise<number> {
    await this.#cursors.catchUp(memoryFollower);
    const { id } = await this.#db
      .selectFrom('memories')
      .select(({ fn }) => fn.max('id').as('id'))
      .executeTakeFirstOrThrow();
    return Number(id ?? 0);
  }

  /** An endpoint that fails leaves the search to the words. */
  async search(text: string, scope: MemoryScope, limit: number, offset = 0): Promise<Found> {
    await this.#cursors.catchUp(memoryFollower);
    if (scope.traits) await this.#cursors.catchUp(traitsFollower);
    const [words, meaning] = await Promise.all([
      matchWords(this.#db, text, scope, Math.max(CANDIDATES, offset + limit)),
      this.vectors?.near(text, scope, CANDIDATES).catch((error: Error) => error) ?? [],
    ]);
    const problem = meaning instanceof Error ? meaning.message : null;
    // Only the heads of the rankings are fused, so that the order is the same whichever page is asked for.
    const head = fuse({ words: words.slice(0, CANDIDATES), meaning: meaning instanceof Error ? [] : meaning });
    const inHead = new Set(head.map(keyOf));
    const tail = fuse({ words: words.slice(CANDIDATES).filter((row) => !inHead.has(keyOf(row))), meaning: [] });
    return { memories: [...head, ...tail].slice(offset, offset + limit), problem };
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

const keyOf = ({ incidentId, seq }: Remembered): string => `${incidentId}/${seq}`;

function fuse(rankings: Record<Way, MemoryRow[]>): Found['memories'] {
  const fused = new Map<string, { score: number; memory: Found['memories'][number] }>();
  for (const way of ['words', 'meaning'] as const) {
    for (const [rank, { textHash: _hash, ...memory }] of rankings[way].entries()) {
      const key = keyOf(memory);
      const known = fused.get(key) ?? { score: 0, memory: { ...memory, foundBy: [] } };
      known.score += 1 / (FUSION_K + rank + 1);
      known.memory.foundBy.push(way);
      fused.set(key, known);
    }
  }
  return [...fused.values()].sort((a, b) => b.score - a.score).map(({ memory }) => memory);
}
