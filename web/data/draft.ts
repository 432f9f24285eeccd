import { useState } from 'react';
import { useSession } from './session.ts';

/** Drafts are kept for the browser's tab, so they outlast a reload. Closing the tab or signing out forgets them. */
export function forgetDrafts(): void {
  sessionStorage.clear();
}

/**
 * State that outlives its component, for what a person has typed and not yet sent: they may look at another tab or page
 * and come back. `key` must not change while the component is shown. Setting null forgets the draft.
 */
export function useDraft<Value>(key: string): [Value | null, (value: Value | null) => void] {
  const ownKey = JSON.stringify([useSession().data?.name, key]);
  const [value, setValue] = useState<Value | null>(() => JSON.parse(sessionStorage.getItem(ownKey) ?? 'null'));
  const keep = (next: Value | null): void => {
    if (next === null) sessionStorage.removeItem(ownKey);
    else sessionStorage.setItem(ownKey, JSON.stringify(next));
    setValue(next);
  };
  return [value, keep];
}
