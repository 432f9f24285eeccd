import pLimit from 'p-limit';
import type { Archive, WorkerTerms } from '../../service/process/archive.ts';
import { StoreUnavailable } from '../../store/outage.ts';
import { assessRound } from './assess-round.ts';
import { collectOutputs } from './collect.ts';
import type { Judging } from './grader.ts';
import { postToPhoenix } from './phoenix.ts';
import { HOLD_MS, holding, repeatUntil, reportUnlessOutage } from './repeat-until.ts';
import { backlogFollower } from './store/backlog.ts';
import { INCIDENTS } from './store/outputs.ts';
import { RoundQueue, type Stage, type TakenRound } from './store/round-queue.ts';

const IDLE_MS = 1_000;
const LAST_PASS_MS = 2_000;
const ROUNDS_AT_ONCE = 8;
const POST_ATTEMPTS = 8;
const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 60_000;

/** Null if the round leaves the backlog. */
type Next = { delayMs: number; postAttempt?: number } | null;
type Work = (round: TakenRound, stop: AbortSignal) => Promise<Next>;

/**
 * Judges the rounds that have ended, from the backlog. No incident waits for it, and it needs no Temporal. Posting goes
 * on beside it, so that a Phoenix that hangs holds up no verdict.
 */
export async function judgeRoundsUntil({ store }: Archive, judging: Judging, terms: WorkerTerms): Promise<void> {
  const { phoenix, scorer } = judging;
  const queue = new RoundQueue(store.db);
  const calls = pLimit(judging.concurrency);
  const work: Record<Stage, Work> = {
    async judge(round, stop) {
      await collectOutputs(store, round.incidentId, round.round);
      await assessRound({ store, judging, telemetry: terms.telemetry, calls, stop }, round);
      return phoenix && { delayMs: 0, postAttempt: 1 };
    },
    async post({ incidentId, round, postAttempt }, stop) {
      try {
        if (phoenix) await postToPhoenix(store, phoenix, scorer, { incidentId, round, source: INCIDENTS }, stop);
        return null;
      } catch {
        // It has been counted as a failed export.
        stop.throwIfAborted();
        const delayMs = Math.min(FIRST_PAUSE_MS * 2 ** (postAttempt - 1), LONGEST_PAUSE_MS);
        return postAttempt < POST_ATTEMPTS ? { delayMs, postAttempt: postAttempt + 1 } : null;
      }
    },
  };

  async function doSome(stage: Stage, stop: AbortSignal): Promise<boolean> {
    const share = await terms.share();
    if (stage === 'judge') await store.cursors.catchUp(backlogFollower, share.only);
    const taken = await queue.take(share, stage, ROUNDS_AT_ONCE, HOLD_MS);
    const ends = await Promise.allSettled(taken.map((round) => doHeld(queue, round, work[stage], stop)));
    await queue.remove(taken.filter((_round, index) => ends[index]?.status === 'fulfilled' && ends[index].value));
    return taken.length === ROUNDS_AT_ONCE && ends.every(({ status }) => status === 'fulfilled');
  }

  const stages: Stage[] = phoenix ? ['judge', 'post'] : ['judge'];
  await Promise.all(stages.map((stage) => repeatUntil(terms.stop, IDLE_MS, () => doSome(stage, terms.stop))));
  if (!scorer.isInstant) return;
  // A command's incident may end within one rest, and rule checks take no time.
  const overdue = AbortSignal.timeout(LAST_PASS_MS);
  for (const stage of stages) while (!overdue.aborted && (await doSome(stage, overdue).catch(() => false)));
}

/** Says whether the round is done. The work is stopped if the round is erased, or falls to another worker meanwhile. */
async function doHeld(queue: RoundQueue, round: TakenRound, work: Work, stop: AbortSignal): Promise<boolean> {
  const halt = new AbortController();
  const onStop = (): void => halt.abort(stop.reason);
  const renew = async (): Promise<void> => void ((await queue.postpone(round, HOLD_MS)) || halt.abort());
  if (stop.aborted) onStop();
  stop.addEventListener('abort', onStop);
  try {
    const next = await holding(renew, work(round, halt.signal));
    if (next) await queue.postpone(round, next.delayMs, next.postAttempt);
    return next === null;
  } catch (error) {
    if (!halt.signal.aborted) reportUnlessOutage(error);
    await queue.postpone(round, halt.signal.aborted || error instanceof StoreUnavailable ? 0 : LONGEST_PAUSE_MS);
    throw error;
  } finally {
    stop.removeEventListener('abort', onStop);
  }
}
