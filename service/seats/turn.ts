import { WorkflowNotFoundError } from '@temporalio/client';
import type { ToolJob } from '../../agents/toolbox.ts';
import { jsonBytes, nestsDeeperThan } from '../../protocol/canonical.ts';
import { readMessage } from '../../protocol/checks/admit.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { SEAT_STEPS } from '../../protocol/seat.ts';
import type { Step } from '../../protocol/step.ts';
import { toolsInPool } from '../../simulator/use-tools.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import { answerSignal, roundWorkflowId } from '../../workflows/messages.ts';
import { claimRequest } from '../incidents/claim.ts';
import type { Archive } from '../process/archive.ts';
import { incidentWorkflowId, type Muster } from '../process/muster.ts';
import type { HeldSeat, TurnBody } from '../shapes/seats.ts';
import { requireSeat, type SeatKey } from './held.ts';
import { speakJob } from './jobs.ts';

/** Like an agent, a person has their tools only in an exchange. */
export async function useSeatTool<Input, Output>(
  archive: Archive,
  key: SeatKey,
  job: ToolJob<Input, Output>,
  input: Input,
): Promise<Output> {
  const { incident, seat } = await requireSeat(archive, key);
  if (!seat.turn) throw new Refusal('conflict', 'This seat has no turn at present. Its tools come with the next one.');
  return runTool(archive, incident, seat, job, input);
}

async function runTool<Input, Output>(
  { simulators, store }: Archive,
  { id, tip }: StoredIncident,
  { agent }: HeldSeat,
  job: ToolJob<Input, Output>,
  input: Input,
): Promise<Output> {
  if (nestsDeeperThan(LIMITS.nestingDepth, input) || jsonBytes(input) > LIMITS.stepBytes)
    throw new Refusal('invalid', `It may have ${LIMITS.stepBytes} bytes and ${LIMITS.nestingDepth} levels at most.`);
  const { secret } = await store.keyrings.of((await store.ledgers.at(id, tip)).opening);
  const seat = { agent, recalled: [], secret };
  return toolsInPool(simulators, id, seat, { at: tip, lane: 'reading' })(job, input);
}

/** Takes the whole turn or none of it. It counts only for the state version, round and exchange that the person saw. */
export async function sendTurn(muster: Muster, key: SeatKey, body: TurnBody): Promise<void> {
  const { incidentId, agent, person } = key;
  const { id, round, exchange } = body;
  const { incident, seat } = await requireSeat(muster, key);
  const place = { incidentId, round, exchange, agent, step: SEAT_STEPS.ended };
  const earlier = (await muster.store.steps.finished(place)).find(({ step }) => step === place.step);
  const step = earlier?.result ?? (await stepOf(muster, incident, seat, body));
  requireSentAs(step, id);
  await claimRequest(muster, incidentId, id, { kind: 'turn', agent, body, by: person });
  // The deadline, or another request, may have ended the turn meanwhile.
  requireSentAs((await muster.store.steps.finish(place, step, 0)).result, id);
  await muster.client.workflow
    .getHandle(roundWorkflowId(incidentWorkflowId(muster, incidentId), round))
    .signal(answerSignal, agent)
    .catch((error: unknown) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    });
}

function requireSentAs(step: Step, requestId: string): void {
  if (step.outcome !== 'messages') throw new Refusal('conflict', 'The time for this turn has run out.');
  if (step.requestId !== requestId) throw new Refusal('conflict', 'This turn has already been sent.');
}

async function stepOf(archive: Archive, incident: StoredIncident, seat: HeldSeat, body: TurnBody): Promise<Step> {
  const { stateVersion } = incident.tip.head;
  if (body.stateVersion !== stateVersion) {
    const moved = `This turn is for state version ${body.stateVersion}, and the incident is at ${stateVersion}.`;
    throw new Refusal('conflict', `${moved} Look at what has changed, and answer again.`);
  }
  if (seat.turn?.round !== body.round || seat.turn.exchange !== body.exchange)
    throw new Refusal('conflict', `This seat has no open turn in exchange ${body.exchange} of round ${body.round}.`);
  if (Date.parse(seat.turn.dueAt) < Date.now()) throw new Refusal('conflict', 'The time for this turn has run out.');
  const messages = await runTool(archive, incident, seat, speakJob, body.messages);
  if (typeof messages === 'string') throw new Refusal('invalid', messages);
  const [tooLarge] = messages.map(readMessage).filter((read) => 'reason' in read);
  if (tooLarge) throw new Refusal('invalid', `It cannot be sent: ${tooLarge.detail}.`);
  return { outcome: 'messages', messages, requestId: body.id };
}
