import pLimit from 'p-limit';

/** The calls that this process has in flight, whoever makes them. */
export const slots = pLimit(1);

/** Gives the function that frees the slot. An abort ends the wait at once. */
export async function takeSlot(signal: AbortSignal, onWait?: (wait: Promise<void>) => void): Promise<() => void> {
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
