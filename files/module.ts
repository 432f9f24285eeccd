import { pathToFileURL } from 'node:url';
import { packagePath } from './package-path.ts';

/** Runs a user's module, named by its full path. One in TypeScript can import "muster" without having installed it. */
export async function importDefault(file: string): Promise<unknown> {
  if (!/\.m?ts$/.test(file)) return (await import(pathToFileURL(file).href)).default;
  const { createJiti } = await import('jiti');
  const alias = { muster: packagePath('dist', 'sdk', 'index.js') };
  // Its cache would be code in a folder that other users can write to.
  return createJiti(import.meta.url, { alias, fsCache: false }).import(file, { default: true });
}
