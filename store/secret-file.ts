import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { withFileLock } from './file-lock.ts';

/** The secret in a file. If there is none yet, it is made, and only its owner can read it. */
export async function keptSecret(file: string, make: () => string): Promise<string> {
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  return withFileLock(`${file}.lock`, async () => {
    const kept = existsSync(file) ? (await readFile(file, 'utf8')).trim() : '';
    if (kept) return kept;
    const secret = make();
    await writeFile(file, `${secret}\n`, { mode: 0o600 });
    return secret;
  });
}
