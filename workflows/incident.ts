import {
  ApplicationFailure,
  allHandlersFinished,
  condition,
  continueAsNew,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';
import { reduceIncident } from '../protocol/reducers/incident/reduce.ts';
import {
  canContinueAsNew,
  type IncidentEffect,
  type IncidentInput,
  isFinished,
  isIdle,
  type ReducerState,
} from '../protocol/reducers/incident/state.ts';
import type { Decision } from '../protocol/request.ts';
import { runCheck, writeRecord } from './activities.ts';
import { awaitDeadline, instructedEscalation } from './deadline.ts';
import { GaveUp, isOutOfStep } from './failure.ts';
import { FollowUps, type WorkflowHooks } from './follow-ups.ts';
import { controlSignal, cueSignal, decideUpdate, evidenceSignal, progressQuery } from './messages.ts';
import { Rounds } from './rounds.ts';

/** A round can hold off the rollover only this long, well short of the 51,200 events at which Temporal ends a run. */
const OVERFLOW_FACTOR = 6;
const OVERFLOW_EVENTS = 20_000;
/** A workflow hears of signals, and of its history's length, only between its tasks. */
const WRITES_PER_TASK = 25;

/**
 * One epoch of an incident. The reducer decides everything; this feeds it and carries out its effects. It holds nothing
 * that the store does not, so when anything goes wrong with it, it ends, and the incident resumes from its record.
 */
export async function runIncident(carried: ReducerState, hooks: Record<string, WorkflowHooks>): Promise<void> {
  let state = carried;
  const effects: IncidentEffect[] = [];
  const answers = new Map<string, string | null>();
  const rounds = new Rounds();
  const followUps = new FollowUps(hooks, state.setup);
  let stopped: { error: unknown } | undefined;
  const stop = (error: unknown): void => {
    stopped ??= { error };
  };

  function feed(input: IncidentInput): void {
    const next = reduceIncident(state, input);
    state = next.state;
    effects.push(...next.effects);
    const warning = historyWarning(state);
    if (warning) feed(warning);
    watchDeadline();
  }

  let watched: string | undefined;
  function watchDeadline(): void {
    const escalationId = instructedEscalation(state);
    if (!escalationId || escalationId === watched) return;
    watched = escalationId;
    const take = (decisions: Decision[]): void => {
      for (const decision of decisions) feed({ type: 'decided', decision });
    };
    void awaitDeadline(escalationId, () => state)
      .then(take)
      .catch(stop);
  }

  async function decide(decision: Decision): Promise<void> {
    answers.delete(decision.id);
    feed({ type: 'decided', decision });
    await condition(() => answers.has(decision.id) || stopped !== undefined);
    const refusal = answers.get(decision.id);
    if (refusal !== null) refuse(refusal ?? 'The workflow ended first.');
  }

  function carryOut(effect: IncidentEffect): void {
    if (effect.type === 'answer') answers.set(effect.decisionId, effect.refusal);
    else if (effect.type === 'order-round') rounds.order(effect.round, effect.order);
    else if (effect.type === 'follow-up') void followUps.afterCommit(effect.stateVersion).then(feed).catch(stop);
    else if (effect.type === 'stop-follow-up') followUps.stop();
    else void perform(effect, state, rounds).then(feed).catch(stop);
  }

  feed({ type: 'started' });
  setHandler(evidenceSignal, (id) => {
    if (!id) return;
    rounds.causes.received(id);
    feed({ type: 'requested', id });
  });
  setHandler(controlSignal, (id) => void (id && feed({ type: 'requested', id })));
  setHandler(cueSignal, (cue) => cue && feed({ type: 'round-cued', ...cue }));
  setHandler(decideUpdate, decide, { validator: (decision) => void (decision ?? refuse('Muster did not send this.')) });
  setHandler(progressQuery, () => ({
    writer: state.writer,
    idle: isIdle(state),
    ticking: state.clock.timer !== null,
    stateVersion: state.stateVersion,
    round: state.round?.number ?? null,
    pending: state.inbox.length + state.queue.length,
  }));

  for (;;) {
    await condition(
      () =>
        (stopped ? allHandlersFinished() : effects.length > 0) ||
        (allHandlersFinished() && (isFinished(state) || canContinueAsNew(state))),
    );
    if (stopped && isOutOfStep(stopped.error)) return;
    if (stopped) throw stopped.error;
    if (effects.length > 0) effects.splice(0).forEach(carryOut);
    else if (isFinished(state)) return;
    else if (canContinueAsNew(state)) await continueAsNew(state);
  }
}

async function perform(
  effect: Exclude<IncidentEffect, { type: 'answer' | 'order-round' | 'follow-up' | 'stop-follow-up' }>,
  { writer, historyFull, counters, setup: { incidentId, bounds } }: ReducerState,
  rounds: Rounds,
): Promise<IncidentInput> {
  switch (effect.type) {
    case 'write': {
      // Temporal repeats the task that rolls over if a signal comes during it, so that one must hold no write.
      const mayBeLocal = bounds.unattended && !historyFull && counters.batches % WRITES_PER_TASK !== 0;
      return { type: 'written', hash: await writeRecord({ incidentId, batch: effect.batch }, mayBeLocal) };
    }
    case 'wait':
      await sleep(effect.ms);
      return { type: 'waited' };
    case 'start-timer':
      await sleep(effect.ms);
      return { type: 'ticked', timer: effect.timer };
    case 'start-round':
      return { type: 'round-returned', round: effect.setup.round, result: await rounds.run(effect.setup) };
    case 'check':
      try {
        return {
          type: 'checked',
          finding: await runCheck({ incidentId, writer, check: effect.check }, bounds.unattended),
        };
      } catch (error) {
        if (!(error instanceof GaveUp)) throw error;
        return { type: 'check-failed', detail: error.message };
      }
  }
}

/** What the reducer has yet to hear about the length of this run's history. */
function historyWarning({ historyFull, historyOverflowing, setup }: ReducerState): IncidentInput | null {
  const { continueAsNewSuggested, historyLength } = workflowInfo();
  const { historyEvents } = setup.bounds;
  if (!historyFull) return continueAsNewSuggested || historyLength >= historyEvents ? { type: 'history-full' } : null;
  const overflows = historyLength >= Math.min(OVERFLOW_FACTOR * historyEvents, OVERFLOW_EVENTS);
  return overflows && !historyOverflowing ? { type: 'history-overflowing' } : null;
}

function refuse(message: string): never {
  throw ApplicationFailure.create({ type: 'decision-refused', message, nonRetryable: true, category: 'BENIGN' });
}
