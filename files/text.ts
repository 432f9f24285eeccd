import { createReadStream, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { Refusal } from '../protocol/refusal.ts';

const filesRead = new Set<string>();

/** By device and inode, so that neither a link nor another spelling hides a file. Null unless it is a plain file. */
export function identityOf(file: string): string | null {
  const found = statSync(file, { throwIfNoEntry: false });
  return found?.isFile() ? `${found.dev}:${found.ino}` : null;
}

export function wasRead(file: string): boolean {
  return filesRead.has(identityOf(file) ?? '');
}

/** Reading stops at the limit, so a pipe or a device is safe. */
export async function readBytes(file: string, limitBytes: number): Promise<Buffer> {
  const bytes = await buffer(createReadStream(file, { end: limitBytes })).catch((error: NodeJS.ErrnoException) => {
    const causes: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    throw new Refusal('invalid', `${file}: cannot be read: ${causes[error.code ?? ''] ?? error.message}.`);
  });
  filesRead.add(identityOf(file) ?? file);
  if (bytes.length > limitBytes)
    throw new Refusal('invalid', `${file}: is larger than the limit of ${limitBytes} bytes.`);
  return bytes;
}

/** A user's file as text, without its byte order mark. */
export async function readText(file: string, limitBytes: number): Promise<string> {
  const bytes = await readBytes(file, limitBytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal('invalid', `${file}: is not UTF-8 text. Save it with the encoding UTF-8.`);
  }
}
