import { createHash } from 'node:crypto';

/** Draws that depend on the seed alone. */
export function seeded(seed) {
  let draws = 0;
  const fraction = () => createHash('md5').update(`${seed}/${draws++}`).digest().readUInt32BE() / 2 ** 32;
  const int = (min, max) => min + Math.floor(fraction() * (max - min + 1));
  return {
    fraction,
    int,
    chance: (odds) => fraction() < odds,
    pick: (items) => items[int(0, items.length - 1)],
    times: (min, max, make) => Array.from({ length: int(min, max) }, (_, index) => make(index)),
  };
}
