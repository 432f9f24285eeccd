import { setImmediate as yieldToRounds } from 'node:timers/promises';
import { ApplicationFailure, Context } from '@temporalio/activity';
import pLimit from 'p-limit';
import { countFault, faultsSoFar } from '../../activities/failures.ts';
import { HEARTBEAT_MS, withHeartbeat } from '../../activities/heartbeat.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Store } from '../../store/store.ts';
import { collectOutputs } from './collect.ts';
import { JudgeUnavailable } from './judge/judge.ts';
import { type Phoenix, postToPhoenix } from './phoenix.ts';
import type { Assessed, Scorer } from './scorer.ts';
import type { RoundKey } from './store/backlog.ts';
import { evaluationOf } from './store/index.ts';
import { INCIDENTS, type Output } from './store/outputs.ts';

const JUDGE_ATTEMPTS = 5;
/** Each holds one of the worker's slots for activities, and most of those must stay free for the rounds. */
const MAX_WAITING = 16;
const FREE_PER_ACTIVITY = 200;

export interface Judging {
  scorer: Scorer;
  concurrency: number;
  sample: number;
  phoenix: Phoenix | null;
}

/** What is left to do for a round. */
export interface Remainder {
  /** The outputs that wait for a model. */
  outputIds: string[];
  concurrency: number;
  /** How many one activity takes. A judge that costs nothing need not pay for a trip to Temporal with each. */
  perActivity: number;
  toPhoenix: boolean;
}

export interface EvaluationActivities {
  /** Rule checks are quick, so this runs them itself. */
  openEvaluation(request: RoundKey): Promise<Remainder>;
  judgeOutputs(request: RoundKey & { outputIds: string[] }): Promise<'done' | 'busy'>;
  postScores(request: RoundKey): Promise<void>;
}

export function createEvaluationActivities(store: Store, judging: Judging): EvaluationActivities {
  const calls = pLimit(judging.concurrency);
  return {
    openEvaluation: (key) => withHeartbeat(HEARTBEAT_MS, () => openEvaluation(store, judging, key)),
    async judgeOutputs({ incidentId, outputIds }) {
      if (calls.pendingCount >= MAX_WAITING) return 'busy';
      const context = Context.current();
      await withHeartbeat(HEARTBEAT_MS, () => calls(() => judgeOutputs(store, judging.scorer, outputIds, context)));
      await evaluationOf(store).backlog.settle(incidentId);
      return 'done';
    },
    postScores: (key) => withHeartbeat(HEARTBEAT_MS, () => postScores(store, judging, key)),
  };
}

async function openEvaluation(
  store: Store,
  { scorer, sample, concurrency, phoenix }: Judging,
  key: RoundKey,
): Promise<Remainder> {
  await collectOutputs(store, key.incidentId, key.round);
  const scope = { ...key, source: INCIDENTS };
  const known = await evaluationOf(store).scores.of(scope, scorer.key);
  const assessed: Assessed[] = [];
  const outputIds: string[] = [];
  for (const output of await evaluationOf(store).outputs.list(scope)) {
    if (known.has(output.id)) continue;
    if (!isSampled(output, sample)) assessed.push({ output, state: 'skipped', scores: [], callKey: null });
    else if (scorer.isInstant) assessed.push(await scorer.assess(output));
    else outputIds.push(output.id);
    await yieldToRounds();
  }
  await scorer.keep(assessed, true);
  await evaluationOf(store).backlog.settle(key.incidentId);
  return { outputIds, concurrency, perActivity: scorer.isFree ? FREE_PER_ACTIVITY : 1, toPhoenix: phoenix !== null };
}

/** By its id, so that a retry draws the same sample. */
function isSampled({ id }: Output, share: number): boolean {
  return Number.parseInt(id.slice(0, 8), 16) < share * 2 ** 32;
}

async function judgeOutputs(
  store: Store,
  scorer: Scorer,
  ids: string[],
  { cancellationSignal: signal }: Context,
): Promise<void> {
  const assessed: Assessed[] = [];
  for (const id of ids) {
    signal.throwIfAborted();
    const output = await evaluationOf(store).outputs.find(id);
    if (output) assessed.push(await assessOrRetry(scorer, output, signal));
  }
  await scorer.keep(assessed, true);
}

function assessOrRetry(scorer: Scorer, output: Output, signal: AbortSignal): Promise<Assessed> {
  return scorer.assess(output, { signal }).catch((error: unknown) => {
    if (!(error instanceof JudgeUnavailable)) throw error;
    if (!error.mayPass || faultsSoFar() + 1 >= JUDGE_ATTEMPTS)
      return scorer.giveUp(output, error.message, error.scores);
    countFault();
    throw ApplicationFailure.create({
      type: 'judge-unavailable',
      message: error.message.slice(0, LIMITS.reasonLength),
      nextRetryDelay: error.retryAfterMs,
    });
  });
}

async function postScores(store: Store, { scorer, phoenix }: Judging, key: RoundKey): Promise<void> {
  if (!phoenix) return;
  const { cancellationSignal } = Context.current();
  await postToPhoenix(store, phoenix, scorer, { ...key, source: INCIDENTS }, cancellationSignal).catch(
    (error: Error) => {
      cancellationSignal.throwIfAborted();
      throw ApplicationFailure.create({ type: 'phoenix', message: error.message, category: 'BENIGN' });
    },
  );
}
