import { verifyRecord } from '../features/records.ts';
import { parseDocument } from '../files/document.ts';
import { readText } from '../files/text.ts';
import { LIMITS } from '../protocol/limits.ts';
import { describeIssues } from '../protocol/message.ts';
import { Refusal } from '../protocol/refusal.ts';
import { type PinnedKeys, pinnedKeysSchema } from '../protocol/verify/links.ts';
import type { Verification } from '../protocol/verify/verify.ts';
import { configFile, loadDomains } from '../service/process/config.ts';

export async function verifyFile(file: string, keysFile?: string, simulatorUrl?: string): Promise<Verification> {
  const domains = await loadDomains(process.env);
  const keys = keysFile === undefined ? undefined : await readKeys(keysFile);
  const record = await readText(file, LIMITS.recordBytes);
  if (simulatorUrl === undefined) return verifyRecord(record, { domains, keys });
  const { verifyWithSimulator } = await import('./verify-outside.ts');
  return verifyWithSimulator({ record, keys, configFile: configFile(process.env) }, simulatorUrl);
}

async function readKeys(file: string): Promise<PinnedKeys> {
  const parsed = pinnedKeysSchema.safeParse(parseDocument(await readText(file, LIMITS.scenarioBytes), file).value);
  if (parsed.success) return parsed.data;
  throw new Refusal(
    'invalid',
    `${file}: ${describeIssues(parsed.error)}. "muster keys" prints a file of the right form.`,
  );
}
