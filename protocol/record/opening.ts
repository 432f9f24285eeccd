import type { Domain } from '../domain.ts';
import type { Scenario } from '../scenario.ts';
import { PERSON } from '../seat.ts';
import type { Keyring } from '../signature.ts';
import type { Batch, DataOf } from './entry.ts';
import { PROTOCOL_VERSION, RECORD_FORMAT } from './versions.ts';
import { FIRST_POSITION } from './writer.ts';

export interface OpeningRequest {
  incidentId: string;
  domain: Domain;
  scenario: Scenario;
  seed: number;
  speed?: number | undefined;
  /** The kind of every agent for which the scenario names none. */
  agentKind: string;
  /** By seat, the remote agents that were found for it. Their keys are pinned from here on. */
  remotes?: ReadonlyMap<string, { name: string; publicKey: string }>;
  /** Without it, as in a comparison, an agent stands in for each person. */
  seatsPeople?: boolean;
  forked?: Pick<DataOf<'incident.opened'>, 'forkedFrom' | 'fork'> | undefined;
  by: string;
}

export function describeOpening(request: OpeningRequest, keys: Keyring): DataOf<'incident.opened'> {
  const { incidentId, domain, scenario, seed, speed, by } = request;
  return {
    format: RECORD_FORMAT,
    protocolVersion: PROTOCOL_VERSION,
    incidentId,
    domain: domain.id,
    domainVersion: domain.version,
    scenario,
    seed,
    ...(speed !== undefined && { speed }),
    agents: domain.roster(scenario).map(({ id, name, objective }) => {
      const remote = request.remotes?.get(id);
      if (remote) return { id, name, objective, kind: 'remote', publicKey: remote.publicKey, remote: remote.name };
      const { kind = request.agentKind, person } = scenario.agents[id] ?? {};
      const seat = { id, name, objective, kind, publicKey: keys.agent(id).publicKey };
      return person && request.seatsPeople ? { ...seat, kind: PERSON, person, keyHeldBy: 'service' } : seat;
    }),
    serviceKey: keys.service.publicKey,
    ...request.forked,
    by,
  };
}

export function openingBatch(data: DataOf<'incident.opened'>): Batch {
  const writer = { role: 'incident', ...FIRST_POSITION } as const;
  return { id: 'opening', writer, drafts: [{ type: 'incident.opened', stateVersion: 1, round: null, data }] };
}
