import { sameJson } from '../canonical.ts';
import { describeFork } from '../fork/describe.ts';
import type { DataOf, Entry } from '../record/entry.ts';
import { Refusal } from '../refusal.ts';
import type { Scenario } from '../scenario.ts';

/** Why a fork's opening is not one of this parent, or null if it is. Both records must have verified by themselves. */
export function parentProblem(
  { fork, forkedFrom, ...own }: DataOf<'incident.opened'>,
  parent: readonly Entry[],
): string | null {
  if (!fork || !forkedFrom) return 'it is not a fork, so it has no parent';
  const { incidentId, seq, hash } = forkedFrom;
  const [first] = parent;
  if (first?.type !== 'incident.opened' || first.data.incidentId !== incidentId || parent[seq - 1]?.hash !== hash) {
    return `its parent is "${incidentId}" with the hash ${hash.slice(0, 12)} at entry ${seq}, and the record given is another`;
  }
  if (parent.length < fork.parentSeq)
    return `it was made from ${fork.parentSeq} entries of its parent, and the record given has ${parent.length}. Export the parent again`;
  const worldOf = ({
    domain,
    seed,
    scenario,
  }: Pick<DataOf<'incident.opened'>, 'domain' | 'seed' | 'scenario'>): unknown => {
    const { agents: _agents, limits, ...rest } = scenario as Scenario;
    // Other agents may be given other times.
    return [domain, seed, rest, { ...limits, turnTimeoutMs: 0, roundTimeMs: 0, incidentTimeMs: 0 }];
  };
  if (!sameJson(worldOf(own), worldOf(first.data))) return "its scenario or its seed is not its parent's";
  try {
    const same = sameJson(fork, describeFork(parent.slice(0, fork.parentSeq), seq, fork.changes));
    return same ? null : 'its past, or what it meets later, is not what its parent and its changes give';
  } catch (error) {
    if (error instanceof Refusal) return `its changes do not fit its parent (${error.message})`;
    throw error;
  }
}
