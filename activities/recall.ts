import { MEMORY_KINDS, type Memory, topicsForAgents } from '../protocol/memory.ts';
import type { Setting } from '../protocol/record/situation.ts';
import type { TurnKey } from '../store/steps.ts';
import type { Store } from '../store/store.ts';

const REPORTS_ASKED_ABOUT = 5;

/**
 * The report, the decision and the outcome from other incidents that best match this one's name and latest public
 * reports. They are kept with the turn, so that every step and attempt of it, and its judge, sees the same.
 */
export async function recall({ memory }: Store, { domain, scenario }: Setting, turn: TurnKey): Promise<Memory[]> {
  const kept = await memory.recalled(turn);
  if (kept) return kept;

  const open = { domain: domain.id, topics: topicsForAgents(domain.recallable) };
  const reports = await memory.latest({ ...open, kind: 'report', incidentId: turn.incidentId }, REPORTS_ASKED_ABOUT);
  const cue = [scenario.name, ...reports.map(({ text }) => text)].join(' ');
  const best = await Promise.all(
    MEMORY_KINDS.map((kind) => memory.search(cue, { ...open, kind, exceptIncidentId: turn.incidentId }, 1)),
  );
  const found = best.flatMap(({ memories }) => memories).map(({ foundBy: _ways, ...one }) => one);
  return memory.keepRecalled(turn, found);
}
