import { createHash } from 'node:crypto';

/** A whole number from `min` to `max` that depends on nothing but the seed and the key, so no draw moves another. */
export function roll(seed: number, key: string, min: number, max: number): number {
  return min + (createHash('sha256').update(`${seed}/${key}`).digest().readUInt32BE(0) % (max - min + 1));
}

export function pick<Item>(seed: number, key: string, items: readonly Item[]): Item {
  const item = items[roll(seed, key, 0, items.length - 1)];
  if (item === undefined) throw new Error(`There is nothing to pick "${key}" from.`);
  return item;
}
