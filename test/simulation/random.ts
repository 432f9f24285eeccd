import { hash } from 'node:crypto';

/** Draws that depend on the seed alone. The generator is sfc32, started from the seed's hash. */
export function seeded(seed) {
  const bytes = hash('md5', String(seed), 'buffer');
  let [a, b, c, d] = [0, 4, 8, 12].map((offset) => bytes.readInt32BE(offset));
  function fraction() {
    const drawn = (a + b + d) | 0;
    d = (d + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + drawn) | 0;
    return (drawn >>> 0) / 2 ** 32;
  }
  const int = (min, max) => min + Math.floor(fraction() * (max - min + 1));
  return {
    fraction,
    int,
    chance: (odds) => fraction() < odds,
    pick: (items) => items[int(0, items.length - 1)],
    times: (min, max, make) => Array.from({ length: int(min, max) }, (_, index) => make(index)),
  };
}
