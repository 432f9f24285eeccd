import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const ROOT = dirname(createRequire(import.meta.url).resolve('muster/package.json'));

/** A file that ships with Muster, whether this code runs from source, from `dist` or as an installed package. */
export function packagePath(...segments: string[]): string {
  return join(ROOT, ...segments);
}
