import { LRUCache } from 'lru-cache';
import { EMBEDDING_TIMEOUT_MS, type Embedder } from '../../models/embeddings.ts';
import type { Database } from '../../store/tables.ts';
import { type MemoryRow, type MemoryScope, memoriesIn } from './rows.ts';

/** Every search compares the query with each of these, so older memories are found by their words alone. */
const LATEST_COMPARED = 5_000;
/** There is always a nearest vector. One that is less alike than this has nothing to do with the query. */
const LEAST_COSINE = 0.25;
const TEXTS_AT_A_TIME = 128;
const HASHES_PER_READ = 500;

/** Memories by what they mean, for one embeddings model. */
export class Vectors {
  readonly #db: Database;
  readonly #embedder: Embedder;
  readonly #stored = new LRUCache<string, Float32Array>({ max: 2 * LATEST_COMPARED });
  /** The agents of an exchange all ask the same at the same time. */
  readonly #asked = new LRUCache<string, Float32Array>({
    max: 200,
    fetchMethod: async (text) => {
      const [vectors] = await Promise.all([this.#embedder.embed([text]), this.embedMore()]);
      return unit(vectors[0] ?? []);
    },
  });

  constructor(db: Database, embedder: Embedder) {
    this.#db = db;
    this.#embedder = embedder;
  }

  get model(): string {
    return this.#embedder.model;
  }

  /** Embeds the newest texts that have no vector, and says how many. It stops early if the endpoint is slow. */
  async embedMore(): Promise<number> {
    const rows = await this.#waiting()
      .select(['text', 'text_hash'])
      .orderBy('id', 'desc')
      .limit(TEXTS_AT_A_TIME)
      .execute();
    const texts = [...new Map(rows.map((row) => [row.text_hash, row])).values()];
    const deadline = performance.now() + EMBEDDING_TIMEOUT_MS;
    let done = 0;
    while (done < texts.length && performance.now() < deadline) {
      const some = texts.slice(done, done + this.#embedder.batch);
      await this.#embedAndStore(some);
      done += some.length;
    }
    return done;
  }

  /** How many memories have no vector yet. */
  async waiting(): Promise<number> {
    const { found } = await this.#waiting()
      .select(({ fn }) => fn.countAll().as('found'))
      .executeTakeFirstOrThrow();
    return Number(found);
  }

  /** Most alike first. */
  async near(text: string, scope: MemoryScope, limit: number): Promise<MemoryRow[]> {
    if (this.#asked.has(text)) await this.embedMore();
    const asked = await this.#asked.forceFetch(text);
    const rows = await memoriesIn(this.#db, scope).orderBy('id', 'desc').limit(LATEST_COMPARED).execute();
    await this.#load(rows.map(({ textHash }) => textHash));
    return rows
      .map((row) => ({ row, cosine: dot(asked, this.#stored.get(row.textHash)) }))
      .filter(({ cosine }) => cosine >= LEAST_COSINE)
      .sort((a, b) => b.cosine - a.cosine)
      .slice(0, limit)
      .map(({ row }) => row);
  }

  async #embedAndStore(texts: { text: string; text_hash: string }[]): Promise<void> {
    const vectors = await this.#embedder.embed(texts.map(({ text }) => text));
    const values = texts.map(({ text_hash }, index) => ({
      model: this.model,
      text_hash,
      vector: Buffer.from(unit(vectors[index] ?? []).buffer).toString('base64'),
    }));
    await this.#db
      .insertInto('embeddings')
      .values(values)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  #waiting() {
    const embedded = this.#db.selectFrom('embeddings').select('text_hash').where('model', '=', this.model);
    return this.#db.selectFrom('memories').where('text_hash', 'not in', embedded);
  }

  async #load(hashes: string[]): Promise<void> {
    const missing = [...new Set(hashes)].filter((hash) => !this.#stored.get(hash));
    for (let start = 0; start < missing.length; start += HASHES_PER_READ) {
      const rows = await this.#db
        .selectFrom('embeddings')
        .select(['text_hash', 'vector'])
        .where('model', '=', this.model)
        .where('text_hash', 'in', missing.slice(start, start + HASHES_PER_READ))
        .execute();
      for (const { text_hash, vector } of rows) {
        this.#stored.set(text_hash, new Float32Array(Uint8Array.from(Buffer.from(vector, 'base64')).buffer));
      }
    }
  }
}

function unit(vector: number[]): Float32Array<ArrayBuffer> {
  const length = Math.hypot(...vector) || 1;
  return Float32Array.from(vector, (part) => part / length);
}

function dot(a: Float32Array, b: Float32Array | undefined): number {
  return b?.length === a.length ? a.reduce((sum, part, index) => sum + part * (b[index] ?? 0), 0) : 0;
}
