import { shownUsage } from '../../models/usage.ts';
import { planInForce, speedOf } from '../../protocol/record/ledger.ts';
import { type Archive, requireIncident } from '../process/archive.ts';
import { waitingReason } from '../resuming/home.ts';
import { heldSeats } from '../seats/held.ts';
import type { Summary } from '../shapes/summary.ts';
import { roundsUpTo } from '../viewing/rounds.ts';
import { openEscalations, standingOf } from '../viewing/standing.ts';

export type { Summary };

export async function summarise(archive: Archive, id: string): Promise<Summary> {
  const incident = await requireIncident(archive, id);
  const { seq, head } = incident.tip;
  const ledger = await archive.store.ledgers.at(id, incident.tip);
  return {
    ...standingOf(incident, seq, head),
    timeSeconds: ledger.timeSeconds,
    speed: speedOf(ledger, ledger.opening),
    waiting: await waitingReason(archive, incident, await archive.store.workers.alive()),
    seats: await heldSeats(archive, incident),
    rounds: (await roundsUpTo(archive, id, seq)).map(({ round, stateVersion, end }) => ({
      round,
      stateVersion,
      outcome: end?.outcome ?? null,
      exchanges: end?.exchanges ?? ledger.discussion.exchanges,
    })),
    plan: planInForce(ledger)?.plan ?? null,
    escalations: openEscalations(ledger),
    outcome: ledger.outcome,
    usage: shownUsage(await archive.store.steps.usage(id)),
  };
}
