import { type ChildProcess, fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { packagePath } from '../../../../files/package-path.ts';
import { type Judge, JudgeUnavailable, LOCAL_JUDGE } from '../judge.ts';
import { WEIGHTS_FILE } from './classifier.ts';
import type { Job, Reply, Result, Setup } from './messages.ts';
import { MODEL } from './model.ts';
import { lackedFiles, notFetched, OFFLINE } from './model-files.ts';
import type { Read } from './reader.ts';

/** Raise it with any change to the code that could alter a verdict, since stored scores are filed under it. */
const EDITION = 2;
const PROGRAM = packagePath('dist', 'features', 'evaluation', 'judge', 'local', 'process.js');
/** The process holds about 600 MB, and takes a few seconds to start again. */
const IDLE_MS = 300_000;
/** How long a model that cannot be had is not asked for again. */
const RETRY_MS = 60_000;
const CRASHES_IN_A_ROW = 3;

/** The model runs in a process of its own, at a low priority, which starts with the first request. */
class JudgeProcess {
  readonly #setup: Setup;
  readonly #waiting = new Map<number, (reply: Reply | JudgeUnavailable) => void>();
  #child: ChildProcess | undefined;
  #idle: NodeJS.Timeout | undefined;
  #missing: { reason: string; untilMs: number } | undefined;
  #lastId = 0;
  #crashes = 0;

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  async ask(job: Job, signal: AbortSignal | undefined): Promise<Result> {
    signal?.throwIfAborted();
    if (this.#missing && performance.now() < this.#missing.untilMs)
      throw new JudgeUnavailable(this.#missing.reason, false);
    const { folder, hub } = this.#setup.source;
    if (hub === null && lackedFiles(folder).length > 0) throw new JudgeUnavailable(notFetched(OFFLINE), false);
    const id = ++this.#lastId;
    const child = this.#child ?? this.#start();
    clearTimeout(this.#idle);
    child.ref();
    child.channel?.ref();
    const done = new AbortController();
    const reply = await new Promise<Reply | JudgeUnavailable>((resolve, reject) => {
      this.#waiting.set(id, resolve);
      signal?.addEventListener('abort', () => reject(signal.reason), { signal: done.signal });
      child.send({ id, ...job });
    }).finally(() => {
      done.abort();
      this.#waiting.delete(id);
      if (this.#waiting.size > 0) return;
      this.#child?.unref();
      this.#child?.channel?.unref();
      this.#idle = setTimeout(() => this.#child?.kill(), IDLE_MS).unref();
    });
    if (reply instanceof JudgeUnavailable) throw reply;
    this.#crashes = 0;
    if (!('missing' in reply)) return reply;
    this.#missing = { reason: reply.missing, untilMs: performance.now() + RETRY_MS };
    if (this.#waiting.size === 0) child.kill();
    throw new JudgeUnavailable(reply.missing, false);
  }

  #start(): ChildProcess {
    const child = fork(PROGRAM, [JSON.stringify(this.#setup)], {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const stop = (): boolean => child.kill('SIGKILL');
    const ended = (why: unknown): void => {
      if (this.#child !== child) return;
      this.#child = undefined;
      process.off('exit', stop);
      stop();
      if (this.#waiting.size === 0) return;
      const reason = `The local judge's process ended (${why}). Check that the machine has a gigabyte of memory to spare.`;
      const mayPass = ++this.#crashes < CRASHES_IN_A_ROW;
      if (!mayPass) this.#missing = { reason, untilMs: performance.now() + RETRY_MS };
      for (const answer of this.#waiting.values()) answer(new JudgeUnavailable(reason, mayPass));
    };
    process.on('exit', stop);
    child.on('message', (reply: Reply) => this.#waiting.get(reply.id)?.(reply));
    child.on('error', ended).on('exit', (code, signal) => ended(signal ?? code));
    this.#child = child;
    return child;
  }
}

/** All who use the model with the same setup share one process. */
const processes = new Map<string, JudgeProcess>();

function processFor(setup: Setup): JudgeProcess {
  const key = JSON.stringify(setup);
  const running = processes.get(key) ?? new JudgeProcess(setup);
  processes.set(key, running);
  return running;
}

/** The judge's model, for classifiers other than the judge's. It throws `JudgeUnavailable` if there is none. */
export function localModel(setup: Setup, signal: AbortSignal): Read {
  return async (pair) => {
    const result = await processFor(setup).ask({ pair }, signal);
    return 'states' in result ? result.states : null;
  };
}

export async function localJudge(setup: Setup): Promise<Judge> {
  const weights = createHash('sha256').update(await readFile(WEIGHTS_FILE));
  return {
    kind: 'local',
    id: `${LOCAL_JUDGE}${basename(MODEL.name)}@${EDITION}+${weights.digest('hex').slice(0, 8)}`,
    async assess(criteria, subject, signal) {
      const result = await processFor(setup).ask({ criteria, subject }, signal);
      return { scores: 'scores' in result ? result.scores : [] };
    },
  };
}
