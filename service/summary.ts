import type { Entry } from '../protocol/record/entry.ts';
import { type Status, statusOf } from '../protocol/record/head.ts';
import { type OpenEscalation, planInForce } from '../protocol/record/ledger.ts';
import type { Usage } from '../protocol/step.ts';
import { type Archive, requireIncident } from './archive.ts';

export interface RoundSummary {
  round: number;
  stateVersion: number;
  outcome: 'committed' | 'voided' | 'escalated' | null;
  exchanges: number;
}

export interface Summary {
  id: string;
  domain: string;
  name: string;
  status: Status;
  stateVersion: number;
  /** The last entry that this summary takes in. */
  seq: number;
  paused: boolean;
  stuck: boolean;
  rounds: RoundSummary[];
  plan: unknown;
  escalations: (Omit<OpenEscalation, 'escalationId'> & { id: string })[];
  /** Null until the incident closes. */
  outcome: Record<string, unknown> | null;
  usage: Usage;
}

export async function summarise(archive: Archive, id: string): Promise<Summary> {
  const { store } = archive;
  const { domain, name, tip } = await requireIncident(archive, id);
  const situation = await store.situations.at(id, tip.seq);
  const marks = await store.records.read(id, { types: ['round.started', 'round.ended'], toSeq: tip.seq });
  const { stateVersion, paused, stuck } = tip.head;
  return {
    id,
    domain,
    name,
    status: statusOf(tip.head),
    stateVersion,
    seq: tip.seq,
    paused,
    stuck,
    rounds: roundsOf(marks, situation.talk.exchanges),
    plan: planInForce(situation)?.plan ?? null,
    escalations: situation.escalations.map(({ escalationId, ...escalation }) => ({ id: escalationId, ...escalation })),
    outcome: situation.outcome,
    usage: await store.steps.usage(id),
  };
}

/** Rounds never overlap, so each start is followed by its own end, unless it is still open. */
function roundsOf(marks: Entry[], exchangesSoFar: number): RoundSummary[] {
  return marks.flatMap(({ type, round, stateVersion }, index) => {
    if (type !== 'round.started') return [];
    const next = marks[index + 1];
    const { outcome, exchanges } =
      next?.type === 'round.ended' ? next.data : { outcome: null, exchanges: exchangesSoFar };
    return [{ round: round ?? 0, stateVersion, outcome, exchanges }];
  });
}
