import { isModelKind } from '../../models/settings.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import { hashOf } from '../../protocol/canonical.ts';
import type { Usage } from '../../protocol/step.ts';
import { SimulatorFault } from '../../simulator/faults.ts';
import type { Simulators } from '../../simulator/pool.ts';
import type { Store } from '../../store/store.ts';
import { emitScores } from './event.ts';
import { exactFailure } from './judge/exact.ts';
import { type Grader, type Judgement, judgeText, unscored } from './judge/judge.ts';
import { criteriaFor, policyVersion } from './judge/policy.ts';
import { subjectJob } from './judge/turns.ts';
import type { Score, Subject } from './score.ts';
import { evaluationOf } from './store/index.ts';
import type { Output } from './store/outputs.ts';
import type { Assessment, GraderKey, Run } from './store/scores.ts';

export type Assessed = Assessment & { output: Output; usage?: Usage | undefined };

export interface ScorerSources {
  store: Store;
  simulators: Simulators;
}

/** Throws `SimulatorFault` for a turn whose record the simulator at hand cannot follow. */
export async function subjectOf(
  { store, simulators }: ScorerSources,
  { turn, subject }: Output,
  withContext: boolean,
  signal?: AbortSignal,
): Promise<Subject> {
  if (!turn) return subject;
  const recalled = (withContext && (await store.recalls.find(turn))) || [];
  const input = { agent: turn.agent, recalled, said: subject, withContext };
  return simulators.run(subjectJob, turn.incidentId, input, { at: { seq: turn.viewSeq }, lane: 'reading', signal });
}

/** Scores stored outputs under one policy and judge, for workers and for `muster eval` alike. */
export class Scorer {
  readonly grader: Grader;
  readonly key: GraderKey;
  readonly criteria: Run['criteria'];
  readonly #sources: ScorerSources;
  readonly #telemetry: Telemetry | undefined;

  constructor(sources: ScorerSources, grader: Grader, telemetry?: Telemetry) {
    this.grader = grader;
    this.key = { policy: policyVersion(grader.policy), judge: grader.judge.id };
    this.criteria = grader.policy.criteria.map(({ id, description }) => ({ id, description }));
    this.#sources = sources;
    this.#telemetry = telemetry;
  }

  /** Only a chat model's replies cost anything, so only they are kept apart from the scores. */
  get isFree(): boolean {
    return !isModelKind(this.grader.judge.kind);
  }

  /** Whether an output takes less time than a write to the store does. */
  get isInstant(): boolean {
    return this.grader.judge.kind === 'rules' && !this.#hasOwnChecks;
  }

  get #hasOwnChecks(): boolean {
    return this.grader.policy.criteria.some(({ check }) => check);
  }

  /** A turn's context costs forecasts, and the local judge reads it only to ground free prose. */
  #readsContext({ subject }: Output): boolean {
    if (!this.isFree || this.#hasOwnChecks) return true;
    return this.grader.judge.kind === 'local' && subject.claims?.freeProse !== false;
  }

  /**
   * A reply that was paid for before is used again, unless `afresh` and it left a criterion unscored. Each `repeat`
   * of a question has replies of its own.
   */
  async assess(
    output: Output,
    { signal, afresh = false, repeat = 1 }: { signal?: AbortSignal; afresh?: boolean; repeat?: number } = {},
  ): Promise<Assessed> {
    const subject = await subjectOf(this.#sources, output, this.#readsContext(output), signal).catch(
      (error: unknown) => {
        if (error instanceof SimulatorFault) return error;
        throw error;
      },
    );
    if (subject instanceof SimulatorFault) return this.giveUp(output, subject.message);
    if (this.isFree) return assessed(output, await judgeText(this.grader, subject, signal), null);

    const { callKey, paid } = await this.lookUp(subject, afresh, repeat);
    if (paid) return assessed(output, paid, callKey);
    const judgement = await judgeText(this.grader, subject, signal);
    if (judgement.call?.reply !== null) await evaluationOf(this.#sources.store).paidCalls.keep(callKey, judgement);
    return { ...assessed(output, judgement, callKey), usage: judgement.call?.usage };
  }

  /** The latest reply to this question, or else the key under which to keep the next. */
  async lookUp(subject: Subject, afresh: boolean, repeat = 1): Promise<{ callKey: string; paid: Judgement | null }> {
    const question = hashOf({ ...this.key, subject, ...(repeat > 1 && { repeat }) });
    let latest: { callKey: string; paid: Judgement | null } = { callKey: `${question}/1`, paid: null };
    for (let asking = 1; ; asking += 1) {
      const callKey = `${question}/${asking}`;
      const paid = await evaluationOf(this.#sources.store).paidCalls.find<Judgement>(callKey);
      const wanting = afresh && latest.paid?.scores.some(({ verdict }) => verdict === 'unscored');
      if (!paid) return wanting ? { callKey, paid: null } : latest;
      latest = { callKey, paid };
    }
  }

  /** What is exactly a failure stays one. The output counts as unscored all the same, so it is asked about again. */
  giveUp(output: Output, reason: string, known: Score[] = []): Assessed {
    const scores = criteriaFor(this.grader.policy, output.subject.kind).map(
      (criterion) =>
        known.find((score) => score.criterion === criterion.id) ??
        exactFailure(criterion, output.subject) ??
        unscored(criterion.id, reason),
    );
    return { output, state: scores.length > 0 ? 'unscored' : 'skipped', scores, callKey: null };
  }

  /** All must be of one source. Only `live` scores count in the metrics, so that scoring the past raises no alert. */
  async keep(all: Assessed[], live: boolean): Promise<void> {
    const source = all[0]?.output.source;
    if (source === undefined) return;
    const run = { ...this.key, source, criteria: this.criteria, at: new Date().toISOString() };
    const added = await evaluationOf(this.#sources.store).scores.add(
      run,
      all,
      live ? this.grader.judge.kind : undefined,
    );
    for (const { output } of all) {
      if (this.#telemetry) emitScores(this.#telemetry, output, this.key, added.get(output.id) ?? []);
    }
  }
}

function assessed(output: Output, { scores }: Judgement, callKey: string | null): Assessed {
  const hasVerdict = scores.some(({ verdict }) => verdict !== 'unscored');
  const state = hasVerdict ? 'judged' : scores.length > 0 ? 'unscored' : 'skipped';
  return { output, state, scores, callKey };
}
