import type { Message } from '@anthropic-ai/sdk/resources/messages';
import type { Journal } from '../agents/agent.ts';
import { failureOfStop } from '../agents/claude/failure.ts';
import { type CallModel, contentOf, type ModelCall } from '../agents/claude/model.ts';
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

  async #callOnce(callModel: CallModel, ...[request, options]: Parameters<CallModel>): Promise<ModelCall> {
    const clock = this.#clock;
    const earlier = await clock.pauseFor(this.#attempts.list(this.#key));
    const answered = earlier.find(({ prompt, reply }) => reply !== null && sameJson(prompt, request));
    if (answered) return recalled(answered, request);

    const { model } = request;
    return callModel(request, {
      ...options,
      onWait: (wait) => void clock.pauseFor(wait),
      beforeSend: (ids) =>
        clock.pauseFor(this.#attempts.note(this.#key, { ...ids, model, prompt: request, modelCalls: 1 })),
      // The reply has been paid for, so it is held until the store is back.
      onEnd: (call) => clock.pauseFor(throughOutages(() => this.#keep(call), options.signal)),
    });
  }

  #keep({ reply, tokens, failure, sent }: ModelCall): Promise<void> {
    const overdue = failure?.errorClass === 'aborted' && this.#clock.signal.aborted;
    const cutByFreeze = failure?.errorClass === 'connection' && this.#clock.wasFrozen;
    const errorClass = overdue ? 'timeout' : cutByFreeze ? 'aborted' : failure?.errorClass;
    return this.#attempts.note(this.#key, {
      reply,
      modelCalls: Number(sent),
      inputTokens: tokens.input,
      outputTokens: tokens.output,
      cacheReadTokens: tokens.cacheRead,
      cacheWriteTokens: tokens.cacheWrite,
      ...(errorClass && { errorClass, detail: failure?.detail ?? '' }),
    });
  }
}

function recalled(attempt: Attempt, request: ModelCall['request']): ModelCall {
  const { errorClass, detail, promptHash, traceId, spanId } = attempt;
  const reply = attempt.reply as Message;
  const failure = errorClass === 'oversized' ? ({ errorClass, detail } as const) : failureOfStop(reply);
  return { request, promptHash: promptHash ?? '', sent: false, reply, failure, ...contentOf(reply), traceId, spanId };
}
