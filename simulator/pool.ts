import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { aborted } from 'node:util';
import { MessageChannel } from 'node:worker_threads';
import { least } from 'd3-array';
import { LRUCache } from 'lru-cache';
import type { Piscina } from 'piscina';
import { simulatorNamedBy } from '../domains/external/domain.ts';
import type { Answer, Questions } from '../domains/external/wire.ts';
import { reportFault } from '../otel/faults.ts';
import type { Domain } from '../protocol/domain.ts';
import type { Job } from '../protocol/job.ts';
import type { DataOf } from '../protocol/record/entry.ts';
import { ENTRIES_PER_SNAPSHOT, type Place } from '../protocol/record/fold.ts';
import { domainVersionOf, type Ledger } from '../protocol/record/ledger.ts';
import type { Setting, Situation } from '../protocol/record/situation.ts';
import { StoreUnavailable } from '../store/outage.ts';
import type { Store } from '../store/store.ts';
import { SimulatorFault, SimulatorUnavailable, UnreadableRecord } from './faults.ts';
import { Asker, type Edition } from './outside/asker.ts';
import { answerOn } from './outside/blocking.ts';
import { JobQueue, LANES_REMEMBERED } from './queue.ts';
import { Unclaimed } from './unclaimed.ts';
import type { StoreQuestion, ThreadResult, ThreadSetup, ThreadTask } from './wire.ts';

const ROOT = dirname(createRequire(import.meta.url).resolve('muster/package.json'));
export const THREAD_FILE = join(ROOT, 'dist', 'simulator', 'thread-entry.cjs');

const IDLE_THREAD_MS = 60_000;
/** A job that takes longer is taken to be in an endless loop, and its thread is ended. */
const JOB_MS = 600_000;
/** A page waits this long for an outside simulator, and then shows the figures in the record. */
const READER_MS = 3_000;
const STALE_RETRIES = 25;
const STALE_PAUSE_MS = 200;

export interface JobOptions {
  /** The end of the record by default. */
  at?: Place | undefined;
  /** An incident's jobs run one at a time in each lane. So a person's page, or the judge, never holds up its round. */
  lane?: 'work' | 'reading' | 'long';
  /** Ends the wait. A job that has begun runs to its end unseen. */
  signal?: AbortSignal | undefined;
}

type Task = Omit<ThreadTask, 'port'>;

interface Caller {
  forecasts(questions: Questions): Promise<Answer[]>;
  begin(): void;
}

/** Runs the methods of domains in threads, so that however slow one is, heartbeats and other incidents go on. */
export class Simulators {
  readonly outside: Asker;
  readonly #store: Store;
  readonly #domains: readonly Domain[];
  readonly #setup: ThreadSetup;
  readonly #queue = new JobQueue();
  /** The thread that each lane last used, which has its world and its forecasts at hand. */
  readonly #lastThread = new LRUCache<string, number>({ max: LANES_REMEMBERED });
  readonly #unclaimed = new Unclaimed();
  readonly #settings = new WeakMap<object, Setting>();
  #jobsInPool = 0;
  #pool: Promise<Piscina<ThreadTask, ThreadResult>> | undefined;

  /** `domains` are the built-in ones and those of `configFile`, which each thread loads for itself. */
  constructor(store: Store, domains: readonly Domain[], configFile: string | undefined) {
    this.outside = new Asker(store);
    this.#store = store;
    this.#domains = domains;
    this.#setup = { configFile };
  }

  /** Its domain is for the schemas, and for what needs no world. Anything else belongs in a job. */
  async setting(incidentId: string, at?: Place): Promise<Setting> {
    const { opening } = await this.#store.ledgers.at(incidentId, at);
    const known = this.#settings.get(opening);
    if (known) return known;
    const domain = this.#domainOf(incidentId, opening.domain);
    const scenario = domain.scenarioSchema.safeParse(opening.scenario).data;
    if (!scenario)
      throw new UnreadableRecord(`The domain "${domain.id}" no longer takes the scenario of "${incidentId}".`);
    const setting = { domain, opening, scenario };
    this.#settings.set(opening, setting);
    return setting;
  }

  /** Runs a job on an incident's situation. Whatever goes wrong in it is a `SimulatorFault`. */
  async run<Input, Output>(
    job: Job<Situation, Input, Output>,
    incidentId: string,
    input: Input,
    options: JobOptions = {},
  ): Promise<Output> {
    const { at = await this.#store.records.requireTip(incidentId), lane = 'work', signal } = options;
    const ledger = await this.#store.ledgers.at(incidentId, at);
    const { id, version } = this.#domainOf(incidentId, ledger.opening.domain);
    const place = { seq: at.seq, hash: at.hash ?? null };
    const outside = this.editionOf(ledger);
    return this.#queued({ ...job, input, incidentId, place, domain: { id, version }, outside }, lane, signal);
  }

  /** Runs a job on the first situation of an incident that is not stored yet. */
  runAtOpening<Output>(
    job: Job<Situation, undefined, Output>,
    opening: DataOf<'incident.opened'>,
    signal: AbortSignal,
  ): Promise<Output> {
    const { incidentId, domain: id, domainVersion: version } = opening;
    const at = { place: { seq: 1 }, opening, outside: undefined };
    return this.#queued({ ...job, input: undefined, incidentId, domain: { id, version }, ...at }, 'long', signal);
  }

  /** Undefined unless the incident's simulator is another program. */
  editionOf(ledger: Ledger & Pick<Setting, 'opening'>): Edition | undefined {
    const { opening } = ledger;
    const name = simulatorNamedBy(
      this.#domains.find(({ id }) => id === opening.domain),
      opening.scenario,
    );
    return name === undefined ? undefined : { name, version: domainVersionOf(ledger, opening) };
  }

  /** Starts the first thread, which takes a moment, before it is needed. */
  warm(): void {
    void this.#open();
  }

  async close(): Promise<void> {
    await (await this.#pool)?.destroy();
  }

  #domainOf(incidentId: string, domainId: string): Domain {
    const domain = this.#domains.find(({ id }) => id === domainId);
    if (!domain) throw new UnreadableRecord(`Incident "${incidentId}" needs the domain "${domainId}".`);
    return domain;
  }

  async #queued<Output>(
    { run: _run, ...task }: Task & { run: unknown },
    lane: string,
    signal?: AbortSignal,
  ): Promise<Output> {
    const key = `${lane}/${task.incidentId}`;
    const forecasts = (questions: Questions): Promise<Answer[]> => this.#forecasts(task, questions, lane, signal);
    const send = (begin: () => void): Promise<ThreadResult> => this.#sendToAbleThread(task, key, { forecasts, begin });
    // A job of an outside simulator ends with its caller's wait, so it leaves nothing to keep.
    const job: typeof send = task.outside
      ? send
      : (begin) => this.#unclaimed.resultOf(key, task, signal, () => send(begin));
    const result = await this.#queue.run(key, task.name, signal, job);
    if ('output' in result) return result.output as Output;
    const { failure, message, stack } = result;
    if (failure === 'other-version') throw new Error(message);
    const cause = Object.assign(new Error(message), { stack });
    throw failure === 'unreadable'
      ? new UnreadableRecord(message, { cause })
      : new SimulatorFault(message, failure === 'invalid', { cause });
  }

  /** An abort frees the thread and the lane at once. Only an incident's own work waits for a simulator that is away. */
  async #forecasts(
    { incidentId, outside }: Task,
    questions: Questions,
    lane: string,
    given?: AbortSignal,
  ): Promise<Answer[]> {
    const signal = AbortSignal.any([given ?? [], lane === 'work' ? [] : AbortSignal.timeout(READER_MS)].flat());
    const answers = this.outside.answers(incidentId, outside as Edition, questions, signal);
    try {
      return await Promise.race([answers, aborted(signal, answers).then(() => Promise.reject(signal.reason))]);
    } catch (cause) {
      if (lane === 'work' || !(signal.aborted || cause instanceof SimulatorUnavailable)) throw cause;
      throw new SimulatorFault(`The simulator "${outside?.name}" is not at hand.`, false, { cause });
    }
  }

  /** A thread that started after the config file was edited lacks this process's version of a domain. */
  async #sendToAbleThread(task: Task, lane: string, caller: Caller): Promise<ThreadResult> {
    for (let retries = 0; ; retries += 1) {
      const result = await this.#send(task, lane, caller);
      if ('output' in result || result.failure !== 'other-version' || retries === STALE_RETRIES) return result;
      reportFault(new Error(result.message), { key: `other-version/${task.domain.id}` });
      // The oldest idle thread is then chosen.
      this.#lastThread.delete(lane);
      await sleep(STALE_PAUSE_MS);
    }
  }

  async #send(task: Task, lane: string, { forecasts, begin }: Caller): Promise<ThreadResult> {
    const [pool, { queueOptionsSymbol }] = await Promise.all([this.#open(), import('piscina')]);
    const { port1, port2: port } = new MessageChannel();
    const overdue = new AbortController();
    let timer = setTimeout(() => overdue.abort(), JOB_MS);
    const throwIfUnanswered = answerOn(port1, (question: StoreQuestion) => {
      if (question.ask !== 'forecasts') return this.#answer(task, question);
      // A search may wait for thousands of forecasts, each of which has a limit of its own.
      clearTimeout(timer);
      return forecasts(question.questions).finally(() => {
        timer = setTimeout(() => overdue.abort(), JOB_MS).unref();
      });
    });
    port1.once('message', begin);
    // Piscina does not count the threads that are starting, and would start another for each job that came meanwhile.
    pool.options.maxThreads = ++this.#jobsInPool;
    const result = await pool
      .run({ ...task, port, [queueOptionsSymbol]: { lane } } as ThreadTask, {
        transferList: [port],
        signal: overdue.signal,
      })
      .catch((cause: Error) => {
        if (overdue.signal.aborted) throw new SimulatorFault(`It had not returned after ${JOB_MS / 1000} s.`, true);
        throw new SimulatorFault(cause.message, false, { cause });
      })
      .finally(() => {
        pool.options.maxThreads = --this.#jobsInPool;
        clearTimeout(timer);
        port1.off('message', begin).close();
      });
    throwIfUnanswered();
    return result;
  }

  async #answer(
    { incidentId, domain }: Task,
    question: Exclude<StoreQuestion, { ask: 'forecasts' }>,
  ): Promise<unknown> {
    const { records, snapshots } = this.#store;
    if (question.ask === 'entries') return records.read(incidentId, { ...question, limit: ENTRIES_PER_SNAPSHOT });
    if (question.ask === 'snapshot') return snapshots.find(incidentId, question.toSeq, domain.version);
    // A full disk is no reason to refuse a reader.
    return snapshots.save(incidentId, domain.version, question.snapshot).catch((error: unknown) => {
      if (!(error instanceof StoreUnavailable)) throw error;
    });
  }

  #open(): Promise<Piscina<ThreadTask, ThreadResult>> {
    this.#pool ??= import('piscina').then(({ Piscina, queueOptionsSymbol }) => {
      const pool = new Piscina<ThreadTask, ThreadResult>({
        filename: THREAD_FILE,
        workerData: this.#setup,
        execArgv: [],
        minThreads: 1,
        // A thread that is started later may find another config file, so the early ones are kept.
        idleTimeout: this.#setup.configFile ? Infinity : IDLE_THREAD_MS,
        recordTiming: false,
        loadBalancer: (task, threads) => {
          const { lane } = task[queueOptionsSymbol] as { lane: string };
          const idle = threads.filter(({ currentUsage }) => currentUsage === 0);
          // The oldest is the least likely to be still starting.
          const thread = idle.find(({ id }) => id === this.#lastThread.get(lane)) ?? least(idle, ({ id }) => id);
          if (thread) this.#lastThread.set(lane, thread.id);
          return thread ?? null;
        },
      });
      // A thread that dies fails its job. Unheard, the event would end the process.
      return pool.on('error', () => {});
    });
    return this.#pool;
  }
}
