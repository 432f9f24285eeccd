import { MEMORY_KINDS, type Memory, topicsForAgents } from '../../protocol/recall.ts';
import type { Setting } from '../../protocol/record/situation.ts';
import type { TurnKey } from '../../store/steps.ts';
import type { Memories } from './memories.ts';
import { KNOWN, scenarioTraits, seatTrait } from './traits.ts';

const REPORTS_ASKED_ABOUT = 5;

/**
 * The report, the decision and the outcome from other incidents that best match this one's name and latest public
 * reports. Another run of the same scenario would tell the agent its future, and a remote agent is owed nothing from an
 * incident in which it had no seat.
 */
export async function recall(
  memory: Memories,
  { domain, scenario, opening }: Setting,
  turn: TurnKey,
): Promise<Memory[]> {
  const open = { domain: domain.id, topics: topicsForAgents(domain.recallable) };
  const reports = await memory.latest({ ...open, kind: 'report', incidentId: turn.incidentId }, REPORTS_ASKED_ABOUT);
  const cue = [scenario.name, ...reports.map(({ text }) => text)].join(' ');
  const remote = opening.agents.find((seat) => seat.id === turn.agent && seat.remote);
  const traits = {
    with: remote ? seatTrait(remote) : KNOWN,
    without: scenario.limits.recallOwnScenario ? [] : scenarioTraits(opening),
  };
  const best = await Promise.all(
    MEMORY_KINDS.map((kind) => memory.search(cue, { ...open, kind, traits, exceptIncidentId: turn.incidentId }, 1)),
  );
  return best.flatMap(({ memories }) => memories).map(({ foundBy: _ways, about: _forPeople, ...one }) => one);
}
