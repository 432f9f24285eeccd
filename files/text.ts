import { createReadStream, statSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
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
async function* streamBytes(file: string, limitBytes: number): AsyncGenerator<Buffer> {
  const tooLarge = new Refusal('invalid', `${file}: is larger than the limit of ${limitBytes} bytes.`);
  try {
    if (statSync(file).size > limitBytes && identityOf(file)) throw tooLarge;
    filesRead.add(identityOf(file) ?? file);
    let bytes = 0;
    for await (const chunk of createReadStream(file)) {
      bytes += chunk.length;
      if (bytes > limitBytes) throw tooLarge;
      yield chunk;
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const { code = '', message } = error as NodeJS.ErrnoException;
    const causes: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    throw new Refusal('invalid', `${file}: cannot be read: ${causes[code] ?? message}.`);
  }
}

export async function readBytes(file: string, limitBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of streamBytes(file, limitBytes)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

/** A user's file as text, piece by piece. It is UTF-8, or the UTF-16 that its byte order mark names. */
export async function* streamText(file: string, limitBytes: number): AsyncGenerator<string> {
  let decode: Decode | undefined;
  for await (const chunk of streamBytes(file, limitBytes)) {
    decode ??= strictDecoder(file, getBOMEncoding(chunk) ?? 'utf-8');
    yield decode(chunk, { stream: true });
  }
  if (decode) yield decode();
}

export async function readText(file: string, limitBytes: number): Promise<string> {
  const pieces: string[] = [];
  for await (const piece of streamText(file, limitBytes)) pieces.push(piece);
  return pieces.join('');
}

type Decode = (bytes?: Uint8Array, options?: { stream: boolean }) => string;

/** Bytes that the encoding does not have are refused, since replacing them would change the user's text in silence. */
export function strictDecoder(file: string, encoding: string): Decode {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (bytes, options) => {
    try {
      decoder ??= new TextDecoder(encoding, { fatal: true });
      return decoder.decode(bytes, options);
    } catch {
      throw new Refusal('invalid', `${file}: ${whyNotText(file, encoding)}`);
    }
  };
}

function whyNotText(file: string, encoding: string): string {
  if (/\.(xls[xmb]?|ods|numbers)$/i.test(file)) return 'is a workbook, not text. Save its sheet as "CSV UTF-8".';
  if (/\.(zip|kmz|t?gz|bz2|xz|zst|7z)$/i.test(file)) return 'is compressed. Unpack it first.';
  const choice = /\.[ct]sv$/i.test(file) ? ', which a spreadsheet calls "CSV UTF-8"' : '';
  return `is not ${encoding.toUpperCase()} text. Save it with the encoding UTF-8${choice}.`;
}
