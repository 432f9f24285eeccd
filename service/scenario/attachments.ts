import { dirname, isAbsolute, join } from 'node:path';
import type { Source } from '../../files/document.ts';
import { isRecord } from '../../files/shape.ts';
import { spelling } from '../../files/spelling.ts';
import { readText } from '../../files/text.ts';
import { jsonBytes, nestsDeeperThan } from '../../protocol/canonical.ts';
import type { Domain } from '../../protocol/domain.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';

/** Larger than a scenario may be, since the domain's schema keeps only the part of a file that it reads. */
const ATTACHMENT_BYTES = 4 * LIMITS.scenarioBytes;
const STORED_BYTES = 2 * LIMITS.scenarioBytes;
const ATTACHMENT_DEPTH = LIMITS.nestingDepth - 2;

/**
 * Replaces each file name that a scenario file gives in one of its domain's `attachments` with that file's JSON. Only
 * a scenario read from disk comes here, so one from the network can never make the server read a path.
 */
export async function withAttachments(source: Source, file: string, domains: readonly Domain[]): Promise<Source> {
  if (!isRecord(source.value)) return source;
  const value = { ...source.value };
  const named = Object.entries(value).find(([key]) => spelling(key) === 'domain')?.[1];
  const domain = domains.find(({ id }) => typeof named === 'string' && spelling(id) === spelling(named));
  const files = new Map<string, string>();
  for (const [key, name] of Object.entries(value)) {
    if (typeof name !== 'string' || !domain?.attachments?.some((field) => spelling(field) === spelling(key))) continue;
    const path = isAbsolute(name) ? name : join(dirname(file), name);
    value[key] = await readJson(path);
    files.set(spelling(key), path);
  }
  return { value, locate: (path) => files.get(spelling(String(path[0]))) ?? source.locate(path) };
}

async function readJson(file: string): Promise<unknown> {
  const text = await readText(file, ATTACHMENT_BYTES);
  try {
    const value: unknown = JSON.parse(text);
    if (!nestsDeeperThan(ATTACHMENT_DEPTH, value)) return value;
  } catch (error) {
    throw new Refusal('invalid', `${file}: is not JSON: ${error instanceof Error ? error.message : error}.`);
  }
  throw new Refusal('invalid', `${file}: is nested deeper than the limit of ${ATTACHMENT_DEPTH}.`);
}

export function requireAttachmentsFit(file: string, scenario: object): void {
  if (jsonBytes(scenario) <= STORED_BYTES) return;
  throw new Refusal('invalid', `${file}: is over ${STORED_BYTES} bytes with the files that it names. Crop them.`);
}
