import { useEffect, useEffectEvent } from 'react';

export function useKeys(onKey: (event: KeyboardEvent) => void): void {
  const listener = useEffectEvent(onKey);
  useEffect(() => {
    const listen = (event: KeyboardEvent): void => listener(event);
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  }, []);
}

/** Whether a key may be taken as a shortcut: it is not being typed into a field or a dialog, or held with another. */
export function isShortcut({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const typing = target instanceof Element && target.closest('input, textarea, select, [role="dialog"]');
  return !typing && !ctrlKey && !metaKey && !altKey;
}

const LETTERS: Record<string, number> = { j: 1, k: -1 };
const ARROWS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** J and K move the focus through the page's `data-row` elements, and so do the arrows once one has it. */
export function useRowKeys(): void {
  useKeys((event) => {
    if (!isShortcut(event)) return;
    const rows = [...document.querySelectorAll<HTMLElement>('main [data-row]')];
    const at = rows.findIndex((row) => row.contains(document.activeElement));
    const step = LETTERS[event.key] ?? (at >= 0 ? ARROWS[event.key] : undefined);
    if (step === undefined) return;
    event.preventDefault();
    const next = at >= 0 ? rows[at + step] : rows.at(Math.min(step, 0));
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: 'nearest' });
  });
}
