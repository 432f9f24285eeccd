import { BUILT_IN_DOMAINS } from '../domains/registry.ts';
import { verifyRecord as verify } from '../features/records.ts';
import type { Domain } from '../protocol/domain.ts';
import type { PinnedKeys } from '../protocol/verify/links.ts';
import type { Verification } from '../protocol/verify/verify.ts';

/** What `muster verify` does, on a record's text. `domains` are your own; the built-in ones are always known. */
export function verifyRecord(
  text: string,
  options: { keys?: PinnedKeys; domains?: readonly Domain[] } = {},
): Verification {
  return verify(text.replace(/^\uFEFF/, ''), {
    keys: options.keys,
    domains: [...BUILT_IN_DOMAINS, ...(options.domains ?? [])],
  });
}
