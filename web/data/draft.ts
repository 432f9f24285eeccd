import { useState } from 'react';
import { useSession } from './session.ts';

/** Nothing is stored in the browser, so a reload or signing out forgets them. */
const drafts = new Map<string, unknown>();

/**
 * State that outlives its component, for what a person has typed and not yet sent: they may look at another tab or page
 * and come back. `key` must not change while the component is shown. Setting null forgets the draft.
 */
export function useDraft<Value>(key: string): [Value | null, (value: Value | null) => void] {
  const ownKey = JSON.stringify([useSession().data?.name, key]);
  const [value, setValue] = useState<Value | null>(() => (drafts.get(ownKey) as Value | undefined) ?? null);
  const keep = (next: Value | null): void => {
    if (next === null) drafts.delete(ownKey);
    else drafts.set(ownKey, next);
    setValue(next);
  };
  return [value, keep];
}
