import pLimit from 'p-limit';
import type { Archive, WorkerTerms } from '../../service/process/archive.ts';
import { StoreUnavailable } from '../../store/outage.ts';
import type { Store } from '../../store/store.ts';
import { assessRound } from './assess-round.ts';
import { collectOutputs } from './collect.ts';
import type { Judging } from './grader.ts';
import { postToPhoenix } from './phoenix.ts';
import { HOLD_MS, holding, repeatUntil, reportUnlessOutage } from './repeat-until.ts';
import { backlogFollower } from './store/backlog.ts';
import { INCIDENTS } from './store/outputs.ts';
import { RoundQueue, type TakenRound } from './store/round-queue.ts';

const IDLE_MS = 1_000;
const ROUNDS_AT_ONCE = 8;
const POST_ATTEMPTS = 8;
const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 60_000;

/** Judges the rounds that have ended, from the backlog. No incident waits for it, and it needs no Temporal. */
export async function judgeRoundsUntil({ store }: Archive, judging: Judging, terms: WorkerTerms): Promise<void> {
  const queue = new RoundQueue(store.db);
  const calls = pLimit(judging.concurrency);

  async function judgeSome(stop: AbortSignal): Promise<boolean> {
    const share = await terms.share();
    await store.cursors.catchUp(backlogFollower, share.only);
    const taken = await queue.take(share, ROUNDS_AT_ONCE, HOLD_MS);
    const held = new Set(taken);
    const done: TakenRound[] = [];
    const judge = async (round: TakenRound): Promise<void> => {
      try {
        await collectOutputs(store, round.incidentId, round.round);
        await assessRound({ store, judging, telemetry: terms.telemetry, calls, stop }, round);
        if (await isPosted(store, judging, round, stop)) return void done.push(round);
        held.delete(round);
        const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** round.failedPosts, LONGEST_PAUSE_MS);
        await queue.postpone([round], pauseMs, round.failedPosts + 1);
      } catch (error) {
        held.delete(round);
        if (!stop.aborted) reportUnlessOutage(error);
        await queue.postpone([round], stop.aborted || error instanceof StoreUnavailable ? 0 : LONGEST_PAUSE_MS);
      }
    };
    await holding(() => queue.postpone([...held], HOLD_MS), Promise.allSettled(taken.map(judge)));
    await queue.remove(done);
    return done.length === ROUNDS_AT_ONCE;
  }

  await repeatUntil(terms.stop, IDLE_MS, () => judgeSome(terms.stop));
  // A command's incident may end within one rest, and rule checks take no time.
  if (judging.scorer.isInstant) await judgeSome(AbortSignal.timeout(IDLE_MS)).catch(() => {});
}

/** Also true if there is no Phoenix, or it has been given up on. Each failure is counted as a failed export. */
async function isPosted(
  store: Store,
  { phoenix, scorer }: Judging,
  taken: TakenRound,
  stop: AbortSignal,
): Promise<boolean> {
  if (!phoenix) return true;
  const { failedPosts, ...round } = taken;
  try {
    await postToPhoenix(store, phoenix, scorer, { ...round, source: INCIDENTS }, stop);
    return true;
  } catch {
    stop.throwIfAborted();
    return failedPosts + 1 >= POST_ATTEMPTS;
  }
}
