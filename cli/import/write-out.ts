import { writeFile } from 'node:fs/promises';

export async function writeOut(out: string, text: string): Promise<void> {
  await (await import('../out-file.ts')).requireWritable(out, '--out');
  await writeFile(out, text);
}
