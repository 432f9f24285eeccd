import {
  ApplicationFailure,
  allHandlersFinished,
  condition,
  continueAsNew,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';
import { refusalOf } from '../protocol/reducers/incident/decisions.ts';
import { reduceIncident } from '../protocol/reducers/incident/reduce.ts';
import {
  canContinueAsNew,
  type IncidentEffect,
  type IncidentInput,
  type IncidentState,
  isFinished,
  isIdle,
} from '../protocol/reducers/incident/state.ts';
import type { Decision } from '../protocol/request.ts';
import { runCheck, writeRecord } from './activities.ts';
import { Advisories } from './advisories.ts';
import { Evaluations } from './evaluations.ts';
import { explain } from './failure.ts';
import { controlSignal, cueSignal, DECISION_REFUSED, decideUpdate, evidenceSignal, progressQuery } from './messages.ts';
import { Rounds } from './rounds.ts';

/** How long an intake that failed for good waits before it is tried again. The evidence stays in the inbox meanwhile. */
const INTAKE_PAUSE_MS = 30_000;

/** A round can hold off the rollover only this long, well short of the 51,200 events at which Temporal ends a run. */
const OVERFLOW_FACTOR = 6;
const OVERFLOW_EVENTS = 20_000;

/** One run of a scenario. The reducer decides everything; this feeds it and carries out its effects. */
export async function incident(carried: IncidentState): Promise<void> {
  let state = carried;
  const effects: IncidentEffect[] = [];
  const answers = new Map<string, string | null>();
  const rounds = new Rounds();
  const evaluations = new Evaluations();
  const advisories = new Advisories();

  function feed(input: IncidentInput): void {
    const next = reduceIncident(state, input);
    state = next.state;
    effects.push(...next.effects);
    const warning = historyWarning(state);
    if (warning) feed(warning);
  }

  async function decide(decision: Decision): Promise<void> {
    answers.delete(decision.id);
    feed({ type: 'decided', decision });
    await condition(() => answers.has(decision.id));
    refuse(answers.get(decision.id) ?? null);
  }

  function carryOut(effect: IncidentEffect): void {
    if (effect.type === 'answer') answers.set(effect.decisionId, effect.refusal);
    else if (effect.type === 'order-round') rounds.order(effect.round, effect.order);
    else if (effect.type === 'draft') void advisories.draft(state.brief.incidentId, effect).then(feed);
    else if (effect.type === 'stop-drafting') advisories.stop();
    else void perform(effect, state.brief, rounds, evaluations).then(feed);
  }

  feed({ type: 'started' });
  setHandler(evidenceSignal, (id) => {
    rounds.causes.received(id);
    feed({ type: 'requested', id });
  });
  setHandler(controlSignal, (id) => feed({ type: 'requested', id }));
  setHandler(cueSignal, (cue) => feed({ type: 'round-cued', ...cue }));
  setHandler(decideUpdate, decide, { validator: (decision) => refuse(refusalOf(state, decision)) });
  setHandler(progressQuery, () => ({
    idle: isIdle(state),
    stateVersion: state.stateVersion,
    round: state.round?.number ?? null,
    pending: state.inbox.length + state.queue.length,
  }));

  for (;;) {
    await condition(
      () =>
        effects.length > 0 ||
        (allHandlersFinished() && evaluations.allStarted && (isFinished(state) || canContinueAsNew(state))),
    );
    if (effects.length > 0) effects.splice(0).forEach(carryOut);
    else if (isFinished(state)) return;
    else if (canContinueAsNew(state)) await continueAsNew<typeof incident>(state);
  }
}

async function perform(
  effect: Exclude<IncidentEffect, { type: 'answer' | 'order-round' | 'draft' | 'stop-drafting' }>,
  { incidentId, bounds, unjudged }: IncidentState['brief'],
  rounds: Rounds,
  evaluations: Evaluations,
): Promise<IncidentInput> {
  switch (effect.type) {
    case 'write':
      await writeRecord({ incidentId, batch: effect.batch });
      if (!unjudged) evaluations.follow(incidentId, effect.batch);
      return { type: 'written' };
    case 'wait':
      await sleep(effect.ms);
      return { type: 'waited' };
    case 'start-round':
      return { type: 'round-returned', round: effect.brief.round, result: await rounds.run(effect.brief) };
    case 'check':
      try {
        return { type: 'checked', finding: await runCheck(incidentId, effect.check, bounds.unattended) };
      } catch (error) {
        if (effect.check.type === 'intake') await sleep(INTAKE_PAUSE_MS);
        return { type: 'check-failed', detail: explain(error).detail };
      }
  }
}

/** What the reducer has yet to hear about the length of this run's history. */
function historyWarning({ historyFull, historyOverflowing, brief }: IncidentState): IncidentInput | null {
  const { continueAsNewSuggested, historyLength } = workflowInfo();
  const { historyEvents } = brief.bounds;
  if (!historyFull) return continueAsNewSuggested || historyLength >= historyEvents ? { type: 'history-full' } : null;
  const overflows = historyLength >= Math.min(OVERFLOW_FACTOR * historyEvents, OVERFLOW_EVENTS);
  return overflows && !historyOverflowing ? { type: 'history-overflowing' } : null;
}

function refuse(refusal: string | null): void {
  if (refusal !== null)
    throw ApplicationFailure.create({
      type: DECISION_REFUSED,
      message: refusal,
      nonRetryable: true,
      category: 'BENIGN',
    });
}
