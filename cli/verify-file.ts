import { verifyRecord } from '../features/records.ts';
import { parseDocument } from '../files/document.ts';
import { readText } from '../files/text.ts';
import { LIMITS } from '../protocol/limits.ts';
import { describeIssues } from '../protocol/message.ts';
import type { Entry } from '../protocol/record/entry.ts';
import { Refusal } from '../protocol/refusal.ts';
import { type PinnedKeys, pinnedKeysSchema } from '../protocol/verify/links.ts';
import { parentProblem } from '../protocol/verify/parent.ts';
import type { Verification } from '../protocol/verify/verify.ts';
import { configFile, loadDomains } from '../service/process/config.ts';

export interface VerifyOptions {
  keys?: string;
  simulator?: string;
  parent?: string;
}

export type FileVerification = Verification & { parentChecked?: boolean };

export async function verifyFile(file: string, options: VerifyOptions): Promise<FileVerification> {
  const domains = await loadDomains(process.env);
  const keys = options.keys === undefined ? undefined : await readKeys(options.keys);
  const verify = async (record: string, pinned: PinnedKeys | undefined): Promise<Verification> => {
    if (options.simulator === undefined) return verifyRecord(record, { domains, keys: pinned });
    const { verifyWithSimulator } = await import('./verify-outside.ts');
    return verifyWithSimulator({ record, keys: pinned, configFile: configFile(process.env) }, options.simulator);
  };
  const record = await readText(file, LIMITS.recordBytes);
  const parent = options.parent === undefined ? undefined : await readText(options.parent, LIMITS.recordBytes);
  const result = await verify(record, keys);
  if (!result.valid || parent === undefined) return result;

  // The fork's opening pins its parent by hash, so the parent needs no pinned keys, and may have older ones.
  const { error } = await verify(parent, undefined);
  const [opening] = entriesIn(record);
  const problem = error
    ? `the record of its parent is bad at entry ${error.seq}: ${error.problem}`
    : parentProblem((opening as Entry<'incident.opened'>).data, entriesIn(parent));
  if (problem === null) return { ...result, parentChecked: true };
  return { ...result, valid: false, complete: false, parentChecked: false, error: { seq: 1, line: 1, problem } };
}

/** Of a valid record, without its seal. */
function entriesIn(record: string): Entry[] {
  const lines = record.split(/\r\n?|\n/).filter((line) => line.trim() !== '');
  return lines.slice(0, -1).map((line) => JSON.parse(line.trim()));
}

async function readKeys(file: string): Promise<PinnedKeys> {
  const parsed = pinnedKeysSchema.safeParse(parseDocument(await readText(file, LIMITS.scenarioBytes), file).value);
  if (parsed.success) return parsed.data;
  throw new Refusal(
    'invalid',
    `${file}: ${describeIssues(parsed.error)}. "muster keys" prints a file of the right form.`,
  );
}
