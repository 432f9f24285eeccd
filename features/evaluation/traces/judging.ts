import { context } from '@opentelemetry/api';
import { suppressTracing } from '@opentelemetry/core';
import type { Archive } from '../../../service/process/archive.ts';
import { StoreUnavailable } from '../../../store/outage.ts';
import type { Store } from '../../../store/store.ts';
import { type Judging, openJudging } from '../grader.ts';
import { JudgeUnavailable } from '../judge/judge.ts';
import { HOLD_MS, holding, repeatUntil, reportUnlessOutage } from '../repeat-until.ts';
import type { Assessed } from '../scorer.ts';
import { evaluationSettings } from '../settings.ts';
import { evaluationOf } from '../store/index.ts';
import { isSampled, type Output } from '../store/outputs.ts';
import { collectSome } from './collect.ts';
import { SpanQueue, type Waiting } from './store/queue.ts';

const IDLE_MS = 500;
const ATTEMPTS = 5;
const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 60_000;

/** Judges the spans that were sent. Any number of servers may run this on one store, and it needs no Temporal. */
export async function judgeSpansUntil(archive: Archive, stop: AbortSignal): Promise<void> {
  const { store } = archive;
  // The worker reads the same policy, and says what is wrong with it. Until it is mended, the spans wait.
  const judging = await openJudging(archive).catch(() => null);
  if (!judging) return;
  const { scorer, concurrency } = judging;

  // Collecting goes on beside judging, so that what a slow judge has not reached shows as pending.
  async function collect(): Promise<boolean> {
    const sources = await collectSome(store);
    const run = { ...scorer.key, criteria: scorer.criteria, at: new Date().toISOString() };
    for (const source of sources) await evaluationOf(store).scores.add({ ...run, source }, []);
    return sources.length > 0;
  }

  let lastService = '';
  const judge = async (): Promise<boolean> => {
    const taken = await new SpanQueue(store.db).take(lastService, HOLD_MS);
    if (!taken) return false;
    lastService = taken.service;
    await judgeTaken(store, judging, taken, stop);
    return true;
  };

  const lanes = evaluationSettings(archive.settings).afterRounds ? concurrency : 0;
  await Promise.all(
    [collect, ...Array.from({ length: lanes }, () => judge)].map((work) => repeatUntil(stop, IDLE_MS, work)),
  );
}

async function judgeTaken(store: Store, judging: Judging, taken: Waiting, stop: AbortSignal): Promise<void> {
  const queue = new SpanQueue(store.db);
  const { outputs, scores } = evaluationOf(store);
  const { scorer } = judging;
  try {
    const output = await outputs.find(taken.output_id);
    const isKnown = (await scores.ofOutput(taken.output_id)).some(
      ({ policy, judge }) => policy === scorer.key.policy && judge === scorer.key.judge,
    );
    if (output && !isKnown) {
      const assessed = await holding(
        () => queue.postpone(taken, HOLD_MS),
        assess(judging, output, taken.attempts, stop),
      );
      // Not as live scores: those raise the alerts about Muster's own agents.
      await scorer.keep([assessed], false);
    }
    await queue.remove(taken);
  } catch (error) {
    if (stop.aborted || error instanceof StoreUnavailable) return queue.postpone(taken, 0, false);
    if (!(error instanceof JudgeUnavailable)) reportUnlessOutage(error);
    const askedMs = error instanceof JudgeUnavailable ? error.retryAfterMs : undefined;
    await queue.postpone(taken, Math.min(askedMs ?? FIRST_PAUSE_MS * 2 ** (taken.attempts - 1), LONGEST_PAUSE_MS));
  }
}

async function assess(
  { scorer, sample }: Judging,
  output: Output,
  attempt: number,
  signal: AbortSignal,
): Promise<Assessed> {
  if (!isSampled(output, sample)) return { output, state: 'skipped', scores: [], callKey: null };
  if (attempt > ATTEMPTS) return scorer.giveUp(output, `The judge failed on this output ${ATTEMPTS} times.`);
  // A span of the judge's call would enter Muster's own figures. Exported back to Muster, it would be judged in turn.
  const assessing = context.with(suppressTracing(context.active()), () => scorer.assess(output, { signal }));
  return assessing.catch((error: unknown) => {
    const isFinal = error instanceof JudgeUnavailable && !signal.aborted && (!error.mayPass || attempt === ATTEMPTS);
    if (isFinal) return scorer.giveUp(output, error.message, error.scores);
    throw error;
  });
}
