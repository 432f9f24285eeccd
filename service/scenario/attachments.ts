import { dirname, isAbsolute, join, win32 } from 'node:path';
import { EXTERNAL } from '../../domains/external/domain.ts';
import { parseDocument, type Source } from '../../files/document.ts';
import { isRecord } from '../../files/shape.ts';
import { spelling } from '../../files/spelling.ts';
import { readText } from '../../files/text.ts';
import { jsonBytes, nestsDeeperThan } from '../../protocol/canonical.ts';
import type { Domain } from '../../protocol/domain.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';

/** Larger than a scenario may be, since the domain's schema keeps only the part of a file that it reads. */
export const ATTACHMENT_BYTES = 4 * LIMITS.scenarioBytes;
const STORED_BYTES = 2 * LIMITS.scenarioBytes;
const ATTACHMENT_DEPTH = LIMITS.nestingDepth - 2;

export interface NamedText {
  name: string;
  text: string;
}

/** Finds a file from the folder of the scenario's own. A scenario from the network must never be given this. */
export function besideFile(file: string): (name: string) => Promise<NamedText> {
  return async (name) => {
    const path = isAbsolute(name) ? name : join(dirname(file), name);
    return { name: path, text: await readText(path, ATTACHMENT_BYTES) };
  };
}

/** A browser sends files without their folders, so only the last part of a name counts. */
export function amongUploads(uploads: NamedText[]): (name: string) => Promise<NamedText> {
  const keyOf = (name: string): string => win32.basename(name).normalize().toLowerCase();
  return async (name) => {
    const [found, twin] = uploads.filter((upload) => keyOf(upload.name) === keyOf(name));
    if (twin) throw new Refusal('invalid', `Two of the files are called "${win32.basename(name)}". Send one.`);
    if (found) return found;
    throw new Refusal('invalid', `The scenario names the file "${name}". Upload that together with it.`);
  };
}

/** Replaces each file name that a scenario gives in one of its domain's `attachments` with that file's content. */
export async function withAttachments(
  source: Source,
  domains: readonly Domain[],
  find: (name: string) => Promise<NamedText>,
): Promise<Source> {
  if (!isRecord(source.value)) return source;
  const value = { ...source.value };
  const typed = { ...Object(source.typed ?? value) };
  const named = Object.entries(value).find(([key]) => spelling(key) === 'domain')?.[1];
  const domain = domains.find(({ id }) => typeof named === 'string' && spelling(id) === spelling(named));
  const files = new Map<string, string>();
  for (const [key, name] of Object.entries(value)) {
    const isAttached = domain?.attachments?.some((field) => spelling(field) === spelling(key));
    if (!isAttached || typeof name !== 'string' || isOwnText(domain, name)) continue;
    const file = await find(name);
    ({ value: value[key], typed: typed[key] } = contentOf(file));
    files.set(spelling(key), file.name);
  }
  return { value, typed, locate: (path) => files.get(spelling(String(path[0]))) ?? source.locate(path) };
}

/** An external world may be any JSON, and so may be text that names no file. */
function isOwnText(domain: Domain | undefined, text: string): boolean {
  return domain === EXTERNAL && !/\.(\w*json|ya?ml|csv)$/i.test(text);
}

function contentOf({ name, text }: NamedText): Omit<Source, 'locate'> {
  const content = /\.ya?ml$/i.test(name) ? parseDocument(text, name) : { value: jsonOf(name, text) };
  if (!nestsDeeperThan(ATTACHMENT_DEPTH, content.value)) return content;
  throw new Refusal('invalid', `${name}: is nested deeper than the limit of ${ATTACHMENT_DEPTH}.`);
}

function jsonOf(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid', `${name}: is not JSON: ${error instanceof Error ? error.message : error}.`);
  }
}

export function requireAttachmentsFit(file: string, scenario: object): void {
  if (jsonBytes(scenario) <= STORED_BYTES) return;
  throw new Refusal('invalid', `${file}: is over ${STORED_BYTES} bytes with the files that it names. Crop them.`);
}
