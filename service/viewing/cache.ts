import { LRUCache } from 'lru-cache';
import type { Archive } from '../process/archive.ts';

/** For what is worked out from entries that never change. It only saves work, so servers need not share it. */
export class RecordCache<Value extends object> {
  readonly #values: LRUCache<string, Value>;

  constructor(max: number) {
    this.#values = new LRUCache({ max });
  }

  /** `key` must say all that the value depends on. */
  async get(archive: Archive, key: (string | number)[], make: () => Value | Promise<Value>): Promise<Value> {
    const name = [archive.store.keys.service.publicKey, ...key].join('/');
    const value = this.#values.get(name) ?? (await make());
    this.#values.set(name, value);
    return value;
  }
}
