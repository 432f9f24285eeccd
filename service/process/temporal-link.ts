import { setTimeout as sleep } from 'node:timers/promises';
import { isGrpcServiceError, ServiceError, WorkflowUpdateRPCTimeoutOrCancelledError } from '@temporalio/client';
import { log } from '../../otel/log.ts';
import type { Archive } from './archive.ts';
import { connectMuster, type Muster } from './muster.ts';
import { telemetrySettings } from './telemetry.ts';

const PROBE_MS = 3_000;
const CALL_MS = 10_000;
const RECONNECT_MS = 2_000;

/** Temporal is not there. What was asked can be asked again, under the same id. */
export class Unavailable extends Error {
  override name = 'Unavailable';
}

/** A server's line to Temporal and its worker, both of which may be down at any time, from the start too. */
export class TemporalLink {
  /** Resolves once the first attempt to connect and start the worker has ended, either way. */
  readonly tried: Promise<void>;
  readonly #closing = new AbortController();
  readonly #kept: Promise<void>;
  #muster: Muster | null = null;
  #problem: string | null = 'it is still starting';

  /** The archive stays the caller's to close. */
  constructor(archive: Archive, env: NodeJS.ProcessEnv) {
    // Trying again would never mend a wrong setting.
    telemetrySettings(env);
    let endTry = (): void => {};
    this.tried = new Promise((resolve) => {
      endTry = resolve;
    });
    this.#kept = this.#keep({ ...archive, close: async () => {} }, env, endTry);
  }

  /** Throws `Unavailable` before `work` starts if Temporal does not answer, so that a refused write leaves nothing. */
  async use<Result>(work: (muster: Muster, overdue: AbortSignal) => Promise<Result>): Promise<Result> {
    const muster = this.#muster;
    if (!muster) throw new Unavailable(`Temporal is unavailable: ${this.#problem}. Records can still be read.`);
    const { client, cluster } = muster;
    const where = `Temporal at ${cluster.connectionOptions.address ?? 'its default address'}`;
    await within(muster, PROBE_MS, () => client.workflowService.getSystemInfo({})).catch((cause: unknown) => {
      const why = isGrpcServiceError(cause) ? ` (${cause.details})` : '';
      throw new Unavailable(`${where} is not answering${why}. Nothing was changed, and records can still be read.`);
    });
    return within(muster, CALL_MS, (overdue) => work(muster, overdue)).catch((cause: unknown) => {
      if (!isOutage(cause)) throw cause;
      const advice = 'A write may still take effect: send it again with the same id.';
      throw new Unavailable(`${where}, or its worker, did not finish this (${cause.message}). ${advice}`, { cause });
    });
  }

  /** Throws `Unavailable` unless Temporal answers and this server's worker runs. */
  async requireReady(): Promise<void> {
    await this.use(async () => {});
    if (this.#problem !== null) throw new Unavailable(`The Temporal worker is not running: ${this.#problem}.`);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#kept;
    await this.#muster?.close();
  }

  async #keep(archive: Archive, env: NodeJS.ProcessEnv, endTry: () => void): Promise<void> {
    const { signal } = this.#closing;
    const closed = new Promise((resolve) => signal.addEventListener('abort', resolve));
    const loading = import('./work.ts');
    while (!signal.aborted) {
      try {
        this.#muster ??= await connectMuster(archive, env);
        // The worker's own attempt to connect has no deadline.
        if (!this.#muster.cluster.embedded) await this.use(async () => {});
        const worker = await (await loading).work(this.#muster);
        this.#problem = null;
        endTry();
        await Promise.race([worker.done, closed]).finally(() => worker.stop());
      } catch (error) {
        const problem = (error instanceof Error ? error.message : String(error)).replace(/\.$/, '');
        if (problem !== this.#problem) log.warn({ problem }, 'The worker cannot run, and will be tried again.');
        this.#problem = problem;
      }
      endTry();
      await sleep(RECONNECT_MS, undefined, { signal }).catch(() => {});
    }
  }
}

/** The timer is there because the SDK goes on waiting between its retries after a call's deadline has passed. */
async function within<Result>(
  { client }: Muster,
  ms: number,
  call: (overdue: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const ended = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Unavailable(`no answer in ${ms / 1000} s`)), ms);
  });
  return Promise.race([client.withDeadline(Date.now() + ms, () => call(ended.signal)), overdue]).finally(() => {
    clearTimeout(timer);
    ended.abort();
  });
}

function isOutage(error: unknown): error is Error {
  const kinds = [Unavailable, ServiceError, WorkflowUpdateRPCTimeoutOrCancelledError];
  return kinds.some((kind) => error instanceof kind) || isGrpcServiceError(error);
}
