import { statusOf } from '../../protocol/record/head.ts';
import { planInForce } from '../../protocol/record/ledger.ts';
import { PERSON } from '../../protocol/seat.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import type { OpenedLedger } from '../../store/ledgers.ts';
import type { Archive } from '../process/archive.ts';
import type { HeldSeat, Seat, SeatSummary } from '../shapes/seats.ts';
import { RecordCache } from '../viewing/cache.ts';
import { heldSeats, requireSeat, type SeatKey } from './held.ts';
import { type SeatWorld, seatJob } from './jobs.ts';

const worlds = new RecordCache<SeatWorld>(50);

/** In the incidents that are open. */
export async function seatsOf(archive: Archive, person: string): Promise<SeatSummary[]> {
  const found: SeatSummary[] = [];
  for (const incident of await archive.store.incidents.seating(PERSON)) {
    const own = (await heldSeats(archive, incident)).filter((seat) => seat.person === person);
    const ledger = await archive.store.ledgers.at(incident.id, incident.tip);
    found.push(...own.map((seat) => summaryOf(incident, ledger, seat)));
  }
  return found;
}

export async function readSeat(archive: Archive, key: SeatKey): Promise<Seat> {
  const { incident, seat } = await requireSeat(archive, key);
  const { id, tip } = incident;
  const ledger = await archive.store.ledgers.at(id, tip);
  const world = await worlds.get(archive, [id, tip.seq, key.agent], () =>
    archive.simulators.run(seatJob, id, key.agent, { at: tip, lane: 'reading' }),
  );
  return {
    ...summaryOf(incident, ledger, seat),
    ...world,
    roster: rolesIn(ledger),
    planInForce: planInForce(ledger)?.summary ?? null,
    voidedRound: await voidedRound(archive, incident, key.agent),
  };
}

function rolesIn({ opening }: OpenedLedger): Seat['roster'] {
  return opening.agents.map(({ id, name, objective }) => ({ id, name, objective }));
}

function summaryOf({ id, name }: StoredIncident, ledger: OpenedLedger, seat: HeldSeat): SeatSummary {
  const { head, timeSeconds } = ledger;
  const role = rolesIn(ledger).find((one) => one.id === seat.agent) ?? {
    id: seat.agent,
    name: seat.agent,
    objective: '',
  };
  const { paused, stateVersion } = head;
  return { ...seat, incidentId: id, name, role, status: statusOf(head), paused, stateVersion, timeSeconds };
}

async function voidedRound({ store }: Archive, { id, tip }: StoredIncident, agent: string): Promise<number | null> {
  const types = ['acceptances.voided', 'plan.committed'] as const;
  const [last] = await store.lookups.entries(id, { after: 0, before: tip.seq + 1, order: 'desc', types, limit: 1 });
  if (last?.type !== 'acceptances.voided' || last.data.evidenceId === null) return null;
  return last.data.acceptances.some((voided) => voided.agent === agent) ? last.round : null;
}
