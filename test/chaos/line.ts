import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 400;
const ANSWER_MS = 30_000;

/** The HTTP API, used as its page says: a request that gets no answer, or a 503, is sent again with the same id. */
export class Line {
  resentWrites = 0;
  /** Answers that no fault excuses. */
  faults = [];
  #options;
  #closed = null;
  #inFlight = 0;
  #sinceBackup = null;

  constructor(options) {
    this.#options = options;
  }

  /**
   * Restoring an older store undoes what was written since its backup, so its users must write that again. `restore`
   * calls `close` to hold every request back. Each write's answer is then replaced by the one that it gets this time.
   */
  async redoingWrites(restore) {
    const writes = [];
    let reopen;
    this.#sinceBackup = writes;
    try {
      await restore(async () => {
        this.#closed = new Promise((resolve) => {
          reopen = resolve;
        });
        while (this.#inFlight > 0) await sleep(RETRY_MS, undefined, { signal: this.#options.signal });
      });
      for (const { path, body, answer } of writes) Object.assign(answer, await this.#persist('POST', path, body));
    } finally {
      [this.#sinceBackup, this.#closed] = [null, null];
      reopen?.();
    }
  }

  /** True from just before a backup until what followed it has been written again. */
  get isRedoing() {
    return this.#sinceBackup !== null;
  }

  async send(method, path, body = undefined) {
    while (this.#closed) await this.#closed;
    this.#inFlight += 1;
    try {
      const answer = await this.#persist(method, path, body);
      if (body) this.#sinceBackup?.push({ path, body, answer });
      return answer;
    } finally {
      this.#inFlight -= 1;
    }
  }

  async #persist(method, path, body) {
    const { origin, token, signal } = this.#options;
    for (let attempt = 1; ; attempt += 1) {
      const answer = await fetch(`${origin}/api/v1${path}`, {
        method,
        headers: { authorization: `Bearer ${token}` },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(ANSWER_MS),
      })
        .then(async (response) => ({ status: response.status, text: await response.text() }))
        .catch(() => null);
      if (answer && answer.status !== 503) {
        if (answer.status >= 300 && ![409, 422].includes(answer.status))
          this.faults.push(`${method} ${path} got ${answer.status}: ${answer.text}`);
        return answer;
      }
      if (body && attempt === 1) this.resentWrites += 1;
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
