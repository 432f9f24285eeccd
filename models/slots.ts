import pLimit, { type LimitFunction } from 'p-limit';
import type { ModelKind } from './settings.ts';

/** The calls that this process has in flight, whoever makes them. A slow provider holds up no call to the other. */
export const SLOTS: Record<ModelKind, LimitFunction> = { claude: pLimit(1), openai: pLimit(1) };

/** Gives the function that frees the slot. An abort ends the wait at once. */
export async function takeSlot(
  slots: LimitFunction,
  signal: AbortSignal,
  onWait?: (wait: Promise<void>) => void,
): Promise<() => void> {
  let release = (): void => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  const wait = new Promise<void>((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener('abort', () => resolve(), { once: true });
    void slots(() => {
      resolve();
      return held;
    });
  });
  onWait?.(wait);
  await wait;
  return release;
}
