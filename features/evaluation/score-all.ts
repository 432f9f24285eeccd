import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { addUsage } from '../../models/usage.ts';
import type { Usage } from '../../protocol/step.ts';
import type { Store } from '../../store/store.ts';
import type { Judging } from './grader.ts';
import { JudgeUnavailable } from './judge/judge.ts';
import { type Assessed, type Scorer, type ScorerSources, subjectOf } from './scorer.ts';
import type { Selection } from './selection.ts';
import { evaluationOf } from './store/index.ts';
import type { Output } from './store/outputs.ts';
import type { Assessment } from './store/scores.ts';

const ATTEMPTS = 4;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 60_000;
/** After so many outputs in a row get no reply, the rest are not asked about. */
const SILENCES = 8;
const INSTANT_OUTPUTS_PER_WRITE = 200;
const CHARACTERS_PER_TOKEN = 4;

export interface Pass {
  /** Ask again where a reply left a criterion unscored. */
  retryUnscored: boolean;
  onProgress(what: 'Scored' | 'Retaken' | 'Repeated', done: number, total: number): void;
}

interface Spent {
  usage: Usage;
  /** Why the judge was given up on, if it was. */
  fault: string | null;
}

/** Repeats `attempt` while `pauseAfter` gives what the failure asks for: a pause, undefined for any, or null to stop. */
export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  pauseAfter: (error: unknown) => number | undefined | null,
): Promise<Result> {
  for (let number = 1; ; number += 1) {
    try {
      return await attempt();
    } catch (error) {
      const pauseMs = pauseAfter(error);
      if (pauseMs === null || number === ATTEMPTS) throw error;
      await sleep(Math.min(pauseMs ?? FIRST_PAUSE_MS * 2 ** (number - 1), LONGEST_PAUSE_MS));
    }
  }
}

/** An output whose judge never replied is always due, since nothing was paid for it. */
async function dueOf(
  store: Store,
  scorer: Scorer,
  { scope, outputs }: Selection,
  retryUnscored: boolean,
): Promise<Output[]> {
  const known = await evaluationOf(store).scores.of(scope, scorer.key);
  const isDone = ({ state, scores }: Assessment): boolean =>
    state === 'judged' && !(retryUnscored && scores.some(({ verdict }) => verdict === 'unscored'));
  return outputs.filter(({ id }) => {
    const assessment = known.get(id);
    return !assessment || !isDone(assessment);
  });
}

/** What `scoreAll` would pay for. The tokens are a guess from the length of the text. */
export async function estimate(
  sources: ScorerSources,
  scorer: Scorer,
  selection: Selection,
  { retryUnscored, times }: { retryUnscored: boolean; times: number },
): Promise<{ due: number; modelCalls: number; inputTokens: number }> {
  const due = await dueOf(sources.store, scorer, selection, retryUnscored);
  const lengths = new Map<string, number>();
  for (let repeat = 1; repeat <= times && !scorer.isFree; repeat += 1) {
    for (const output of repeat === 1 ? due : selection.outputs) {
      const subject = await subjectOf(sources, output, true);
      const { callKey, paid } = await scorer.lookUp(subject, retryUnscored && repeat === 1, repeat);
      if (!paid) lengths.set(callKey, JSON.stringify([subject, scorer.grader.policy]).length);
    }
  }
  const characters = [...lengths.values()].reduce((sum, length) => sum + length, 0);
  return { due: due.length, modelCalls: lengths.size, inputTokens: Math.round(characters / CHARACTERS_PER_TOKEN) };
}

/** A model's verdicts are stored one by one as they come, so a crash loses only the calls in flight. */
export async function scoreAll(
  store: Store,
  { scorer, concurrency }: Judging,
  selection: Selection,
  pass: Pass,
): Promise<Spent> {
  const due = await dueOf(store, scorer, selection, pass.retryUnscored);
  const spent: Spent = { usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 }, fault: null };
  let done = selection.outputs.length - due.length;
  let silences = 0;

  async function assess(output: Output): Promise<Assessed> {
    if (spent.fault !== null && !scorer.isFree) return scorer.giveUp(output, spent.fault);
    try {
      const assessed = await withRetries(
        () => scorer.assess(output, { afresh: pass.retryUnscored }),
        (error) => (error instanceof JudgeUnavailable && error.mayPass ? error.retryAfterMs : null),
      );
      silences = 0;
      addUsage(spent.usage, assessed.usage);
      return assessed;
    } catch (error) {
      if (!(error instanceof JudgeUnavailable)) throw error;
      silences += 1;
      if (!error.mayPass || silences >= SILENCES) spent.fault = error.message;
      return scorer.giveUp(output, error.message, error.scores);
    }
  }

  const size = scorer.isInstant ? INSTANT_OUTPUTS_PER_WRITE : 1;
  const batches = Array.from({ length: Math.ceil(due.length / size) }, (_, index) =>
    due.slice(index * size, (index + 1) * size),
  );
  await pLimit(scorer.isInstant ? 1 : concurrency).map(batches, async (batch) => {
    const assessed: Assessed[] = [];
    for (const output of batch) assessed.push(await assess(output));
    await scorer.keep(assessed, false);
    done += batch.length;
    pass.onProgress('Scored', done, selection.outputs.length);
  });
  return spent;
}
