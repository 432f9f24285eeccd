import { Refusal } from '../../protocol/refusal.ts';
import { dueAtIn, PERSON, SEAT_STEPS } from '../../protocol/seat.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import type { Archive } from '../process/archive.ts';
import type { HeldSeat } from '../shapes/seats.ts';

/** Who asks for which seat. */
export interface SeatKey {
  incidentId: string;
  agent: string;
  person: string;
}

/** The seats that people hold, each with the turn that it has now. */
export async function heldSeats({ store }: Archive, { id, tip, agentKinds }: StoredIncident): Promise<HeldSeat[]> {
  if (!agentKinds.includes(PERSON)) return [];
  const { opening, discussion } = await store.ledgers.at(id, tip);
  const { openRound: round, stateVersion } = tip.head;
  const exchange = discussion.exchanges + 1;
  const steps = round === null ? [] : await store.steps.finished({ incidentId: id, round, exchange });
  return opening.agents.flatMap(({ id: agent, person }) => {
    const stepOf = (number: number) => steps.find((stored) => stored.agent === agent && stored.step === number);
    const dueAt = dueAtIn(stepOf(SEAT_STEPS.opened)?.result);
    const ended = stepOf(SEAT_STEPS.ended) !== undefined;
    const turn = round !== null && dueAt ? { stateVersion, round, exchange, dueAt, ended } : null;
    return person === undefined ? [] : { agent, person, turn };
  });
}

/** The refusal is the same whatever is missing, so that it tells nobody which incidents there are. */
export async function requireSeat(
  archive: Archive,
  { incidentId, agent, person }: SeatKey,
): Promise<{ incident: StoredIncident; seat: HeldSeat }> {
  const incident = await archive.store.incidents.find(incidentId);
  const seats = incident ? await heldSeats(archive, incident) : [];
  const seat = seats.find((held) => held.agent === agent && held.person === person);
  if (incident && seat) return { incident, seat };
  throw new Refusal('not-found', `${person} holds no seat "${agent}" in an incident "${incidentId}".`);
}
