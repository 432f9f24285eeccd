import { acceptanceFaults } from '../../protocol/forecast.ts';
import type { Commit } from '../../protocol/record/ledger.ts';
import type { Archive } from '../process/archive.ts';
import type { PlanDecision } from '../shapes/state.ts';

/** Who chose the plan that was committed, and over whom. Null if the agents agreed on it. */
export async function decisionBehind(
  { store }: Archive,
  id: string,
  commit: Commit | null,
): Promise<PlanDecision | null> {
  if (!commit?.decisionId) return null;
  const entry = (await store.records.answers(id, [commit.decisionId])).get(commit.decisionId);
  if (entry?.type !== 'escalation.decided') return null;
  const { by, reason, escalationId, choice, standing = false } = entry.data;
  const { escalations, terms } = await store.ledgers.at(id, { seq: entry.seq - 1 });
  const option = escalations
    .find((open) => open.escalationId === escalationId)
    ?.options.find((known) => known.id === choice);
  const voters = terms?.voters.map((voter) => voter.id) ?? [];
  const notAgreed = voters
    .filter((agent) => !option?.acceptedBy?.includes(agent))
    .map((agent) => ({ agent, belowFloor: acceptanceFaults(commit.forecast, agent).length > 0 }));
  return { by, reason, standing, seq: entry.seq, notAgreed };
}
