import { MEMORY_KINDS, type Memory, topicsForAgents } from '../../protocol/recall.ts';
import type { Setting } from '../../protocol/record/situation.ts';
import type { TurnKey } from '../../store/steps.ts';
import type { Memories } from './memories.ts';

const REPORTS_ASKED_ABOUT = 5;

/**
 * The report, the decision and the outcome from other incidents that best match this one's name and latest public
 * reports.
 */
export async function recall(memory: Memories, { domain, scenario }: Setting, turn: TurnKey): Promise<Memory[]> {
  const open = { domain: domain.id, topics: topicsForAgents(domain.recallable) };
  const reports = await memory.latest({ ...open, kind: 'report', incidentId: turn.incidentId }, REPORTS_ASKED_ABOUT);
  const cue = [scenario.name, ...reports.map(({ text }) => text)].join(' ');
  const best = await Promise.all(
    MEMORY_KINDS.map((kind) => memory.search(cue, { ...open, kind, exceptIncidentId: turn.incidentId }, 1)),
  );
  return best.flatMap(({ memories }) => memories).map(({ foundBy: _ways, ...one }) => one);
}
