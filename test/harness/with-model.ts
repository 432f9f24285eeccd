import { modelServer } from './model-server.ts';
import { openMuster } from './muster.ts';
import { CLINIC } from './scenarios.ts';
import { speakerOf } from './sensible-model.ts';

/** A durable Muster whose agents are models of one kind. They call a stand-in, in which `respond` answers for `budget` alone. */
export async function openWithModel(respond = undefined, env = {}, kind = 'claude') {
  const model = await modelServer((body) => (speakerOf(body) === 'budget' ? respond?.(body) : undefined), kind);
  const rig = await openMuster({ env: { ...model.env, ...env } });
  return {
    ...rig,
    model,
    begin: (more = {}, options = {}) => rig.start('i', { ...CLINIC, ...more }, { agents: kind, ...options }),
    requestsOf: (agent) => model.requests.filter(({ body }) => body && speakerOf(body) === agent),
    attemptsOf: (agent) => rig.muster.store.attempts.list({ incidentId: 'i', agent }),
  };
}
