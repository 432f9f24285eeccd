import { condition } from '@temporalio/workflow';
import type { ReducerState } from '../protocol/reducers/incident/state.ts';
import type { Decision } from '../protocol/request.ts';
import { activities } from './activities.ts';

/** The open escalation that a standing instruction may answer, once it is in the record. */
export function instructedEscalation(state: ReducerState): string | undefined {
  const { setup, escalations, outbox, action, mayHaveArrival } = state;
  const isWritten = outbox.length === 0 && action?.type !== 'write';
  // A fork's own choice is stored first, and so wins even against a deadline of no time.
  return setup.instructed && isWritten && !mayHaveArrival
    ? escalations.find(({ subject }) => subject === null)?.id
    : undefined;
}

/** Waits on a durable timer, and then gives the decisions that are due. There are none if the escalation ends first. */
export async function awaitDeadline(escalationId: string, current: () => ReducerState): Promise<Decision[]> {
  const hasEnded = (): boolean => !current().escalations.some(({ id }) => id === escalationId);
  for (;;) {
    const found = await activities.watchDeadline({ incidentId: current().setup.incidentId, escalationId });
    if ('decisions' in found) return hasEnded() ? [] : found.decisions;
    if (await condition(hasEnded, found.waitMs)) return [];
  }
}
