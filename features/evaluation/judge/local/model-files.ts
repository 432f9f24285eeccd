import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { tryFileLock } from '../../../../store/file-lock.ts';
import { MODEL, type ModelSource } from './model.ts';
import { progressBar } from './progress-bar.ts';

export const OFFLINE = 'HF_HUB_OFFLINE is set';

const LOCK_POLL_MS = 500;
const SILENCE_MS = 300_000;

export interface ModelFile {
  name: string;
  bytes: number;
  sha256: string;
}

export function lackedFiles(folder: string, files: ModelFile[] = MODEL.files): ModelFile[] {
  return files.filter(({ name }) => !existsSync(join(folder, name)));
}

/** Names no folder, since the reason goes into verdicts, and so into records that are handed to others. */
export function notFetched(why: string): string {
  const advice = 'Go online once, or name a folder that has it in MUSTER_JUDGE_FOLDER.';
  return `The local judge's model is not on this machine, and could not be fetched: ${why}. ${advice}`;
}

/** Fetches what the folder lacks. A download that was cut off goes on from there, and one process fetches at a time. */
export async function fetchModel({ folder, hub }: ModelSource, files: ModelFile[] = MODEL.files): Promise<void> {
  while (lackedFiles(folder, files).length > 0) {
    if (hub === null) throw new Error(OFFLINE);
    await mkdir(folder, { recursive: true });
    const lock = tryFileLock(join(folder, 'download.lock'), 'exclusive');
    if (lock) await fetchFiles(folder, hub, lackedFiles(folder, files)).finally(lock.release);
    else await sleep(LOCK_POLL_MS);
  }
}

async function fetchFiles(folder: string, hub: string, files: ModelFile[]): Promise<void> {
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  const advance = progressBar(`Fetching the judge's model, once, into ${folder}`, total);
  for (const file of files) {
    const part = join(folder, `${file.name}.part`);
    const had = (await stat(part).catch(() => null))?.size ?? 0;
    if (had < file.bytes) {
      const url = `${hub.replace(/\/+$/, '')}/${MODEL.name}/resolve/${MODEL.revision}/${file.name}`;
      const { ok, status, body } = await fetch(url, { dispatcher, headers: had ? { range: `bytes=${had}-` } : {} });
      if (!ok || !body) throw new Error(`the hub answered ${status} for ${file.name}`);
      const goesOn = status === 206;
      advance(goesOn ? had : 0);
      async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
        for await (const chunk of chunks) {
          advance(chunk.length);
          yield chunk;
        }
      }
      await pipeline(body, counted, createWriteStream(part, { flags: goesOn ? 'a' : 'w', flush: true }));
    } else advance(had);
    await requireWhole(part, file);
    await rename(part, join(folder, file.name));
  }
}

async function requireWhole(path: string, { name, sha256 }: ModelFile): Promise<void> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  if (hash.digest('hex') === sha256) return;
  await rm(path);
  throw new Error(`${name} is not the file that was expected`);
}
