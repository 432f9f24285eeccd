import type { Attributes } from '@opentelemetry/api';
import { condition } from '@temporalio/workflow';
import type { RoundSetup } from '../protocol/reducers/round.ts';
import { type Spend, type StepFact, startTurn, type TurnState, turnAfter } from '../protocol/reducers/turn.ts';
import { PERSON, SEAT_STEPS } from '../protocol/seat.ts';
import { activities, takeStep } from './activities.ts';
import { inTurnSpan, kindOf } from './spans.ts';

export interface TurnRequest {
  setup: RoundSetup;
  exchange: number;
  agent: string;
  allowed: Spend;
  /** Hears of every finished step, even in a turn that is then cancelled. */
  onStep(step: StepFact): void;
  /** The seats whose people have answered since their turns last looked. */
  answered: Set<string>;
}

/** One agent's turn: steps until it speaks or fails. */
export function takeTurn(request: TurnRequest): Promise<TurnState> {
  const isPerson = kindOf(request.setup, request.agent) === PERSON;
  return inTurnSpan(request, (describe) => (isPerson ? waitForPerson(request) : takeSteps(request, describe)));
}

/** On a durable timer, so that no worker is held. The wait is no working time, and uses up no budget. */
async function waitForPerson({ setup, exchange, agent, allowed, answered }: TurnRequest): Promise<TurnState> {
  const { incidentId, epoch, round } = setup;
  for (;;) {
    answered.delete(agent);
    const found = await activities.awaitPerson({ incidentId, epoch, round, exchange, agent });
    if ('outcome' in found) return turnAfter({ ...startTurn(agent), steps: SEAT_STEPS.opened }, found, allowed);
    await condition(() => answered.has(agent), found.waitMs);
  }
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
    const step: StepFact & { traced?: Attributes } = await takeStep(request);
    describe(step.traced ?? {});
    onStep(step);
    turn = turnAfter(turn, step, allowed);
  }
  return turn;
}
