import { planInForce } from '../protocol/record/ledger.ts';
import { type Archive, requireIncident } from './archive.ts';
import type { Summary } from './shapes/summary.ts';
import { roundsUpTo } from './viewing/rounds.ts';
import { openEscalations, standingOf } from './viewing/standing.ts';

export type { Summary };

export async function summarise(archive: Archive, id: string): Promise<Summary> {
  const incident = await requireIncident(archive, id);
  const { seq, head } = incident.tip;
  const situation = await archive.store.situations.at(id, seq);
  return {
    ...standingOf(incident, seq, head),
    rounds: (await roundsUpTo(archive, id, seq)).map(({ round, stateVersion, end }) => ({
      round,
      stateVersion,
      outcome: end?.outcome ?? null,
      exchanges: end?.exchanges ?? situation.talk.exchanges,
    })),
    plan: planInForce(situation)?.plan ?? null,
    escalations: openEscalations(situation),
    outcome: situation.outcome,
    usage: await archive.store.steps.usage(id),
  };
}
