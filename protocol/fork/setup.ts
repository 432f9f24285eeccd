import type { DataOf } from '../record/entry.ts';
import type { ForkSetup } from '../reducers/incident/state.ts';

/** The little that a fork's reducer needs of its opening. */
export function forkSetupOf({
  fork,
  forkedFrom,
}: Pick<DataOf<'incident.opened'>, 'fork' | 'forkedFrom'>): ForkSetup | undefined {
  if (!fork || !forkedFrom) return undefined;
  const { want, timeSeconds, voidedInARow, spentRounds, escalation } = fork.start;
  const failure = escalation ? { cause: escalation.cause, detail: 'It was open in the parent.' } : null;
  return { from: forkedFrom, want, timeSeconds, voidedInARow, spentRounds, failure };
}
