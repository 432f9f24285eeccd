import type { Attributes } from '@opentelemetry/api';
import type { RoundSetup } from '../protocol/reducers/round.ts';
import { type Spend, type StepFact, startTurn, type TurnState, turnAfter } from '../protocol/reducers/turn.ts';
import { takeStep } from './activities.ts';
import { inTurnSpan, kindOf } from './spans.ts';

interface TurnRequest {
  setup: RoundSetup;
  exchange: number;
  agent: string;
  allowed: Spend;
  /** Hears of every finished step, even in a turn that is then cancelled. */
  onStep(step: StepFact): void;
}

/** One agent's turn: steps until it speaks or fails. */
export function takeTurn(request: TurnRequest): Promise<TurnState> {
  return inTurnSpan(request, (describe) => takeSteps(request, describe));
}

async function takeSteps(
  { setup, exchange, agent, allowed, onStep }: TurnRequest,
  describe: (found: Attributes) => void,
): Promise<TurnState> {
  const { incidentId, epoch, round, stateVersion, paceMs } = setup;
  const place = { incidentId, epoch, round, exchange, agent, roundTokens: setup.budget.tokens };
  const forSpans = { stateVersion, agentKind: kindOf(setup, agent) };
  let turn = startTurn(agent);
  while (!turn.done) {
    const allowedMs = allowed.activeMs - turn.activeMs;
    const request = { ...place, step: turn.steps + 1, allowedMs, paceMs, ...forSpans };
    const step: StepFact & { traced?: Attributes } = await takeStep(request, setup.unattended);
    describe(step.traced ?? {});
    onStep(step);
    turn = turnAfter(turn, step, allowed);
  }
  return turn;
}
