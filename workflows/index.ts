// Temporal knows a workflow by the name under which it is exported here.
export { evaluation } from './evaluation.ts';
export { incident } from './incident.ts';
export { round } from './round.ts';
