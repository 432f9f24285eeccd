import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with memory to spare, V8 lets a heap grow to four times what is alive in it, and gives each thread 48 MB
 * for new objects. Call this before loading the rest: the first flag holds only from the next collection, and the second
 * only for threads that start later.
 */
export function keepHeapsSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
  setFlagsFromString('--max-semi-space-size=8');
}
