import {
  CancellationScope,
  condition,
  getExternalWorkflowHandle,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import {
  ROUND_ORDERS,
  type RoundEffect,
  type RoundEnd,
  type RoundInput,
  type RoundResult,
  type RoundSetup,
  reduceRound,
  startRound,
} from '../protocol/reducers/round.ts';
import type { Spend, StepFact } from '../protocol/reducers/turn.ts';
import { recordExchange } from './activities.ts';
import { GaveUp, isOutOfStep } from './failure.ts';
import { answerSignal, cueSignal, orderSignal } from './messages.ts';
import { type Cause, inRoundSpan } from './spans.ts';
import { type TurnRequest, takeTurn } from './turn.ts';

/** One attempt to agree at one state version. */
export function round(setup: RoundSetup, causes: Cause[] = []): Promise<RoundResult> {
  return inRoundSpan(setup, causes, () => negotiate(setup));
}

async function negotiate(setup: RoundSetup): Promise<RoundResult> {
  let state = startRound(setup);
  let tokens = 0;
  const effects: RoundEffect[] = [];
  const feed = (input: RoundInput): void => {
    const next = reduceRound(state, input);
    state = next.state;
    effects.push(...next.effects);
  };
  const countTokens = (step: StepFact): void => {
    tokens += step.tokens;
  };

  const inFlight = new CancellationScope();
  const answered = new Set<string>();
  feed({ type: 'started' });
  setHandler(answerSignal, (agent) => void (agent && answered.add(agent)));
  setHandler(orderSignal, (order) => {
    if (!ROUND_ORDERS.includes(order)) return;
    feed({ type: 'ordered', order });
    if (state.phase === 'ended') inFlight.cancel();
  });

  for (;;) {
    await condition(() => effects.length > 0);
    // Only an end can come in behind another effect, and then nothing else matters.
    const effect = effects.pop();
    if (effect?.type === 'end') return { ...effect.result, spend: { ...effect.result.spend, tokens } };
    if (effect?.type === 'cue') await cueIncident(setup.round, effect.exchange);
    if (effect?.type === 'exchange') {
      try {
        feed(
          await inFlight.run(() => exchange(setup, effect.exchange, effect.allowed, { onStep: countTokens, answered })),
        );
      } catch (error) {
        if (state.phase === 'ended') continue;
        inFlight.cancel();
        return { ...endAfter(error), spend: { ...state.spend, tokens } };
      }
    }
  }
}

function endAfter(error: unknown): RoundEnd {
  if (isOutOfStep(error)) return { outcome: 'voided' };
  if (!(error instanceof GaveUp)) throw error;
  return { outcome: 'escalated', failure: { cause: 'fault', detail: `The simulator failed: ${error.message}` } };
}

/** All agents take a turn at the same time, and then the simulator admits what they said. */
async function exchange(
  setup: RoundSetup,
  number: number,
  allowed: Spend,
  watch: Pick<TurnRequest, 'onStep' | 'answered'>,
): Promise<RoundInput> {
  const turns = await Promise.all(
    setup.speakers.map(({ id }) => takeTurn({ setup, exchange: number, agent: id, allowed, ...watch })),
  );
  const moves = await recordExchange({
    incidentId: setup.incidentId,
    epoch: setup.epoch,
    round: setup.round,
    exchange: number,
    turns: turns.map(({ agent, steps, failure }) => ({ agent, steps, ...(failure && { failure }) })),
  });
  return { type: 'exchanged', turns, moves };
}

async function cueIncident(round: number, exchange: number): Promise<void> {
  const { parent } = workflowInfo();
  if (parent) await getExternalWorkflowHandle(parent.workflowId).signal(cueSignal, { round, exchange });
}
