import { LIMITS } from '../protocol/limits.ts';
import type { StepFact } from '../protocol/reducers/turn.ts';
import type { Scenario } from '../protocol/scenario.ts';
import { dueAtIn, openedStep, SEAT_STEPS, silenceOf } from '../protocol/seat.ts';
import { factOfStep } from '../protocol/step.ts';
import type { TurnKey } from '../store/steps.ts';
import type { Dependencies } from './dependencies.ts';
import { tipAtExchange } from './record-exchange.ts';

/** The round is signalled when an answer is stored. In case that is lost, it also looks this often in a turn. */
const LOOKS_PER_TURN = 10;
const LEAST_LOOK_MS = 15_000;

export type PersonRequest = TurnKey & { epoch: string };

/** Opens a person's turn, and says how it ended or how long to wait. The deadline is stored, so no restart moves it. */
export async function awaitPerson(
  { store }: Dependencies,
  request: PersonRequest,
): Promise<StepFact | { waitMs: number }> {
  const answer = (await store.steps.finished(request)).find(({ step }) => step === SEAT_STEPS.ended);
  if (answer) return factOfStep(answer.result, 0);
  const at = await tipAtExchange(store, request);
  if (!at)
    return factOfStep({ outcome: 'failed', failure: { reason: 'abandoned', detail: 'The exchange had ended.' } }, 0);

  const { opening } = await store.ledgers.at(request.incidentId, at);
  const { personTimeoutMs = LIMITS.personTimeoutMs } = (opening.scenario as Scenario).limits;
  const opened = openedStep(new Date(Date.now() + personTimeoutMs).toISOString());
  const dueAt = dueAtIn((await store.steps.finish({ ...request, step: SEAT_STEPS.opened }, opened, 0)).result) ?? '';
  const leftMs = Date.parse(dueAt) - Date.now();
  if (leftMs > 0)
    return { waitMs: Math.ceil(Math.min(leftMs, Math.max(LEAST_LOOK_MS, personTimeoutMs / LOOKS_PER_TURN))) };

  const person = opening.agents.find(({ id }) => id === request.agent)?.person ?? request.agent;
  const silence = { outcome: 'failed', failure: silenceOf(person, dueAt) } as const;
  return factOfStep((await store.steps.finish({ ...request, step: SEAT_STEPS.ended }, silence, 0)).result, 0);
}
