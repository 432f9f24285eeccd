import type { Journal } from '../agents/agent.ts';
import type { CallFigures, CallModel, ModelCall, StoredAnswer } from '../models/call.ts';
import { usageOf } from '../models/usage.ts';
import { sameJson } from '../protocol/canonical.ts';
import type { Attempt, AttemptKey, Attempts } from '../store/attempts.ts';
import { throughOutages } from '../store/outage.ts';
import type { TurnClock } from './turn-clock.ts';

/** Keeps one attempt's model call: the prompt before it is sent, and the reply before anything is made of it. */
export class AttemptJournal implements Journal {
  readonly #attempts: Attempts;
  readonly #key: AttemptKey;
  readonly #clock: TurnClock;
  #call: Promise<unknown> | undefined;

  constructor(attempts: Attempts, key: AttemptKey, clock: TurnClock) {
    this.#attempts = attempts;
    this.#key = key;
    this.#clock = clock;
  }

  get used(): boolean {
    return this.#call !== undefined;
  }

  around(callModel: CallModel): CallModel {
    return (request, options) => {
      const call = this.#callOnce(callModel, request, options);
      this.#call = call.catch(() => {});
      return call;
    };
  }

  reject(detail: string): Promise<void> {
    return this.#clock.pauseFor(this.#attempts.note(this.#key, { errorClass: 'invalid-output', detail }));
  }

  /** Resolves once an aborted call has been written down too. */
  async settled(): Promise<void> {
    await this.#call;
  }

  #callOnce(callModel: CallModel, ...[request, options]: Parameters<CallModel>): Promise<ModelCall> {
    const clock = this.#clock;
    const { model } = request;
    return callModel(request, {
      ...options,
      onWait: (wait) => void clock.pauseFor(wait),
      findAnswer: async (prompt) => answerTo(prompt, await clock.pauseFor(this.#attempts.list(this.#key))),
      beforeSend: (call) => clock.pauseFor(this.#attempts.note(this.#key, { ...call, model, modelCalls: 1 })),
      // The reply has been paid for, so it is held until the store is back.
      onEnd: (call, figures) => clock.pauseFor(throughOutages(() => this.#keep(call, figures), options.signal)),
    });
  }

  #keep(call: ModelCall, figures: CallFigures): Promise<void> {
    const { reply, tokens, failure } = call;
    const cutByFreeze = figures.errorClass === 'connection' && this.#clock.wasFrozen;
    const errorClass = cutByFreeze ? 'aborted' : figures.errorClass;
    return this.#attempts.note(this.#key, {
      reply,
      ...usageOf(call),
      cacheReadTokens: tokens?.cacheRead ?? 0,
      cacheWriteTokens: tokens?.cacheWrite ?? 0,
      ...(errorClass && { errorClass, detail: failure?.detail ?? '' }),
      ended: { ...figures, errorClass },
    });
  }
}

function answerTo(prompt: object, attempts: Attempt[]): StoredAnswer | undefined {
  const answered = attempts.findLast((attempt) => attempt.reply !== null && sameJson(attempt.prompt, prompt));
  if (!answered) return undefined;
  const { reply, errorClass, detail, promptHash, traceId, spanId } = answered;
  // Any other failure shows in the reply itself.
  const failure = errorClass === 'oversized' ? ({ errorClass, detail } as const) : null;
  return { reply, failure, promptHash: promptHash ?? '', traceId, spanId };
}
