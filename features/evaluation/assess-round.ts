import { setTimeout as sleep, setImmediate as yieldToRounds } from 'node:timers/promises';
import { trace } from '@opentelemetry/api';
import type { LimitFunction } from 'p-limit';
import { GEN_AI, METRIC, MUSTER } from '../../otel/names.ts';
import { router } from '../../otel/router.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import type { Store } from '../../store/store.ts';
import type { Judging } from './grader.ts';
import { JudgeUnavailable } from './judge/judge.ts';
import type { Assessed } from './scorer.ts';
import { evaluationOf } from './store/index.ts';
import { INCIDENTS, isSampled, type Output } from './store/outputs.ts';
import type { TakenRound } from './store/round-queue.ts';

const ATTEMPTS = 5;
const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 60_000;
/** The verdicts on an older round count in no metric, so that catching up on the past pages nobody. */
const LIVE_MS = 3_600_000;
/** Under this name a judge's failures count among the failed attempts. */
const ACTIVITY = 'judgeOutputs';

interface Terms {
  store: Store;
  judging: Judging;
  telemetry: Telemetry;
  /** Bounds the outputs that all rounds together have before the judge. */
  calls: LimitFunction;
  stop: AbortSignal;
}

/** Scores the collected turns of a round that no judge has assessed. */
export async function assessRound(terms: Terms, { incidentId, round, since }: TakenRound): Promise<void> {
  const { store, judging, telemetry, calls } = terms;
  const { scorer } = judging;
  const outputs = await evaluationOf(store).outputs.unassessed({ source: INCIDENTS, incidentId, round });
  if (outputs.length === 0) return;
  const isLive = Date.now() - Date.parse(since) < LIVE_MS;
  await trace.getTracer('muster').startActiveSpan('evaluate round', { root: true }, async (span) => {
    router.adopt(span, telemetry.emit, { [GEN_AI.conversationId]: incidentId, [MUSTER.round]: round });
    // A chat model's verdicts are stored as they come. The others cost less than a write each would.
    const batches = scorer.isFree ? [outputs] : outputs.map((output) => [output]);
    const results = await Promise.allSettled(batches.map((batch) => calls(() => assessAndKeep(terms, batch, isLive))));
    span.end();
    const failure = results.find((result) => result.status === 'rejected');
    if (failure) throw failure.reason;
  });
}

async function assessAndKeep(terms: Terms, outputs: Output[], isLive: boolean): Promise<void> {
  const assessed: Assessed[] = [];
  try {
    for (const output of outputs) {
      assessed.push(await assess(terms, output));
      await yieldToRounds();
    }
  } finally {
    await terms.judging.scorer.keep(assessed, isLive);
  }
}

async function assess({ judging: { scorer, sample }, telemetry, stop }: Terms, output: Output): Promise<Assessed> {
  if (!isSampled(output, sample)) return { output, state: 'skipped', scores: [], callKey: null };
  for (let attempt = 1; ; attempt += 1) {
    stop.throwIfAborted();
    try {
      return await scorer.assess(output, { signal: stop });
    } catch (error) {
      if (!(error instanceof JudgeUnavailable) || stop.aborted) throw error;
      if (!error.mayPass || attempt === ATTEMPTS) return scorer.giveUp(output, error.message, error.scores);
      telemetry.count(METRIC.attempts, { activity: ACTIVITY });
      telemetry.count(METRIC.failedAttempts, { activity: ACTIVITY, error_class: 'judge-unavailable' });
      const pauseMs = Math.min(error.retryAfterMs ?? FIRST_PAUSE_MS * 2 ** (attempt - 1), LONGEST_PAUSE_MS);
      await sleep(pauseMs, undefined, { signal: stop });
    }
  }
}
