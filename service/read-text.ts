import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { Refusal } from './refusal.ts';

/** A user's file as text, without its byte order mark. Reading stops at the limit, so a pipe or a device is safe. */
export async function readText(file: string, limitBytes: number): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: limitBytes })).catch((error: NodeJS.ErrnoException) => {
    const causes: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    throw new Refusal('invalid', `${file}: cannot be read: ${causes[error.code ?? ''] ?? error.message}.`);
  });
  if (bytes.length > limitBytes)
    throw new Refusal('invalid', `${file}: is larger than the limit of ${limitBytes} bytes.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal('invalid', `${file}: is not UTF-8 text. Save it with the encoding UTF-8.`);
  }
}
