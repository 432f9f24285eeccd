import { realpath, writeFile } from 'node:fs/promises';
import { Refusal } from '../../service/refusal.ts';

export async function writeOut(out: string, text: string, source: string): Promise<void> {
  if ((await realpath(out).catch(() => null)) === (await realpath(source).catch(() => source)))
    throw new Refusal('invalid', `${out}: is the file being imported. Give --out another.`);
  await writeFile(out, text).catch(() => {
    throw new Refusal('invalid', `${out}: cannot be written. Give --out a file in a folder that is writable.`);
  });
}
