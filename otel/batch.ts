const DELAY_MS = 500;
const BATCH_SIZE = 500;
const MAX_WAITING = 20_000;

/** Gathers items for the store, since a transaction for each would cost more than the work that they describe. */
export class Batcher<Item> {
  readonly #write: (items: Item[]) => Promise<void>;
  readonly #onFailure: (detail: string) => void;
  #waiting: Item[] = [];
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<void> = Promise.resolve();

  constructor(write: (items: Item[]) => Promise<void>, onFailure: (detail: string) => void) {
    this.#write = write;
    this.#onFailure = onFailure;
  }

  add(item: Item): void {
    if (this.#waiting.length < MAX_WAITING) this.#waiting.push(item);
    if (this.#waiting.length === BATCH_SIZE) void this.flush();
    else this.#flushSoon();
  }

  /** Never rejects. What could not be written is tried again with the next batch. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing = this.#writing.then(async () => {
      const items = this.#waiting.splice(0);
      if (items.length === 0) return;
      await this.#write(items).catch((error: unknown) => {
        this.#waiting = items.concat(this.#waiting).slice(0, MAX_WAITING);
        this.#onFailure(String(error));
      });
    });
    return this.#writing;
  }

  #flushSoon(): void {
    this.#timer ??= setTimeout(() => void this.flush(), DELAY_MS).unref();
  }
}
