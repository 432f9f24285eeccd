import type { RecordExtension } from '../protocol/verify/extension.ts';
import { type Verification, type VerifyOptions, verifyRecord as verifyWith } from '../protocol/verify/verify.ts';
import { advisoryEntries } from './advisories/verify.ts';

// Mounts the entries that features add. It stands apart from index.ts, so that verifying a file loads no store.

export const RECORD_EXTENSIONS: readonly RecordExtension[] = [advisoryEntries];

export function verifyRecord(text: string, options: Omit<VerifyOptions, 'extensions'>): Verification {
  return verifyWith(text, { ...options, extensions: RECORD_EXTENSIONS });
}
