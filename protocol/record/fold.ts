import { LRUCache } from 'lru-cache';
import type { Entry } from './entry.ts';

export const ENTRIES_PER_SNAPSHOT = 500;
const CACHED_INCIDENTS = 64;
const TRAILED_INCIDENTS = 8;
const TRAIL_LENGTH = 64;

/** A place in a record. With the entry's hash, a cache of a record that has since been restored is found out. */
export interface Place {
  seq: number;
  hash?: string | null;
}

export type Position<State> = Place & { state: State };

/** How one kind of state is worked out from a record. */
export interface FoldRules<State> {
  /** Up to `ENTRIES_PER_SNAPSHOT` entries. */
  read(incidentId: string, afterSeq: number, toSeq: number): Promise<Entry[]>;
  /** The latest snapshot at or before `toSeq`, or else the state at the opening. `known` is any state of this incident. */
  restore(incidentId: string, toSeq: number, known: State | undefined): Promise<Position<State>>;
  after(state: State, entry: Entry): State;
  /** Is given the state at every `ENTRIES_PER_SNAPSHOT`th entry. */
  save?(incidentId: string, position: Position<State>): Promise<void>;
}

/** A state at any entry of any record. Snapshots and the cache only save work: the record is the one source. */
export class Fold<State> {
  readonly #rules: FoldRules<State>;
  readonly #latest = new LRUCache<string, Position<State>>({ max: CACHED_INCIDENTS });
  /** The positions last asked for. The judge follows some rounds behind, and would else start from a snapshot each time. */
  readonly #trails = new LRUCache<string, Position<State>[]>({ max: TRAILED_INCIDENTS });

  constructor(rules: FoldRules<State>) {
    this.#rules = rules;
  }

  async at(incidentId: string, place: Place): Promise<State> {
    const cached = this.#shortlyBefore(incidentId, place.seq);
    let position = cached && (await this.#follow(incidentId, cached, place));
    if (!position) {
      if (cached) for (const cache of [this.#latest, this.#trails]) cache.delete(incidentId);
      const restored = await this.#rules.restore(incidentId, place.seq, this.#latest.get(incidentId)?.state);
      position = await this.#follow(incidentId, restored, place);
    }
    if (!position) throw new Error(`The record of "${incidentId}" changed while it was being read.`);
    if ((this.#latest.get(incidentId)?.seq ?? 0) <= position.seq) this.#latest.set(incidentId, position);
    const trail = this.#trails.get(incidentId) ?? [];
    if (!trail.includes(position)) this.#trails.set(incidentId, [...trail, position].slice(-TRAIL_LENGTH));
    return position.state;
  }

  #shortlyBefore(incidentId: string, toSeq: number): Position<State> | undefined {
    const latest = this.#latest.get(incidentId);
    return [...(this.#trails.get(incidentId) ?? []), ...(latest ? [latest] : [])]
      .filter(({ seq }) => seq <= toSeq && toSeq - seq < ENTRIES_PER_SNAPSHOT)
      .sort((a, b) => b.seq - a.seq)[0];
  }

  /** Undefined if the record does not lead from the one place to the other. */
  async #follow(incidentId: string, from: Position<State>, to: Place): Promise<Position<State> | undefined> {
    let position = from;
    while (position.seq < to.seq) {
      const entries = await this.#rules.read(incidentId, position.seq, to.seq);
      if (entries.length === 0 || differ(entries[0]?.prev, position.hash)) return undefined;
      for (const entry of entries) {
        position = { seq: entry.seq, hash: entry.hash, state: this.#rules.after(position.state, entry) };
        if (entry.seq % ENTRIES_PER_SNAPSHOT === 0) await this.#rules.save?.(incidentId, position);
      }
    }
    return differ(position.hash, to.hash) ? undefined : position;
  }
}

function differ(hash: Place['hash'], other: Place['hash']): boolean {
  return Boolean(hash && other && hash !== other);
}
