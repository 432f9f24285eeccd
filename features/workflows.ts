import type { ReducerState } from '../protocol/reducers/incident/state.ts';
import { runIncident } from '../workflows/incident.ts';
import { advisoryHooks } from './advisories/workflow.ts';

// Mounts the features' workflow code. Temporal knows a workflow by the name under which it is exported here.

export { round } from '../workflows/round.ts';

export function incident(carried: ReducerState): Promise<void> {
  return runIncident(carried, { advisories: advisoryHooks });
}
