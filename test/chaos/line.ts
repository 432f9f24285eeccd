import { setTimeout as sleep } from 'node:timers/promises';

const RETRY_MS = 400;
const ANSWER_MS = 30_000;

/** The HTTP API, used as its page says: a request that gets no answer, or a 503, is sent again with the same id. */
export class Line {
  resentWrites = 0;
  /** Answers that no kill excuses. */
  faults = [];
  #options;

  constructor(options) {
    this.#options = options;
  }

  async send(method, path, body = undefined) {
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
