import type { Agent } from '../../agents/agent.ts';
import type { OpeningRequest } from '../../protocol/record/opening.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { audit } from '../../store/audit.ts';
import type { Card, StoredRemoteAgent } from '../../store/remote-agents.ts';
import { idTaken } from '../incidents/claim.ts';
import type { Archive } from '../process/archive.ts';
import type { LoadedScenario } from '../scenario/validate.ts';
import type { Registration, RemoteAgent } from '../shapes/remote-agents.ts';

const shown = ({ id: _id, endpoint: _endpoint, tenant: _tenant, ...agent }: StoredRemoteAgent): RemoteAgent => agent;

export async function listRemoteAgents({ store }: Archive): Promise<RemoteAgent[]> {
  return (await store.remoteAgents.list()).map(shown);
}

/** Reads the agent's card, this once. Its key and skills stay as they are now until it is registered again. */
export async function registerAgent({ store }: Archive, request: Registration, by: string): Promise<RemoteAgent> {
  const { id, name, url } = request;
  if (!(await store.remoteAgents.addedAs(id))) {
    await store.remoteAgents.add({ id, name, url, ...(await cardOf(request)), addedBy: by });
  }
  const agent = await store.remoteAgents.addedAs(id);
  if (!agent) throw new Refusal('conflict', `There is already an agent "${name}". Remove it, or choose another name.`);
  const { publicKey = agent.publicKey } = request;
  if (agent.name !== name || agent.url !== url || agent.publicKey !== publicKey) throw idTaken(id);
  const detail = `at ${new URL(url).origin}, with the key ${agent.publicKey}`;
  await audit(store.db, { action: 'agent.registered', by, subject: name, detail, once: id });
  return shown(agent);
}

async function cardOf({ url, publicKey }: Registration): Promise<Card> {
  const { readCard } = await import('../../agents/remote/card.ts');
  const card = await readCard(url).catch((error: Error) => {
    throw new Refusal('invalid', `The agent at ${url} cannot be registered. ${error.message}`);
  });
  if (publicKey === undefined || card.publicKey === publicKey) return card;
  throw new Refusal('invalid', `The agent at ${url} has the key ${card.publicKey}, not the one given.`);
}

/** Its turns in open incidents fail from now on. */
export async function removeAgent({ store }: Archive, name: string, by: string): Promise<RemoteAgent> {
  const removed = await store.remoteAgents.remove(name, by);
  if (!removed) throw new Refusal('not-found', `There is no remote agent "${name}".`);
  await audit(store.db, { action: 'agent.removed', by, subject: name });
  return shown(removed);
}

/** Finds a registered agent for each seat that asks for one. None takes two, since it would then see both views. */
export async function seatRemoteAgents(
  { store }: Archive,
  { domain, scenario }: LoadedScenario,
): Promise<NonNullable<OpeningRequest['remotes']>> {
  const wanted = domain.roster(scenario).flatMap(({ id }) => {
    const remote = scenario.agents[id]?.remote;
    return remote ? [{ id, ...remote }] : [];
  });
  const seated = new Map<string, StoredRemoteAgent>();
  const registered = wanted.length > 0 ? await store.remoteAgents.list() : [];
  // Names go first, so that a skill cannot take an agent that another seat names.
  for (const { id, name, skill } of wanted.toSorted((a, b) => Number(!a.name) - Number(!b.name))) {
    const fitting = registered.filter((agent) => (skill ? agent.skills.includes(skill) : agent.name === name));
    const free = fitting.find((agent) => ![...seated.values()].some(({ publicKey }) => publicKey === agent.publicKey));
    if (free) seated.set(id, free);
    else {
      const asked = skill ? `with the skill "${skill}"` : `named "${name}"`;
      const known = registered.map((agent) => `${agent.name} (${agent.skills.join(', ')})`).join('; ') || 'none';
      const problem = fitting.length > 0 ? `every agent ${asked} has another seat` : `no agent ${asked} is registered`;
      const advice = `An admin adds one with "muster agent add". Registered: ${known}.`;
      throw new Refusal('invalid', `agents.${id}.remote: ${problem}. ${advice}`);
    }
  }
  return seated;
}

/** The A2A client is loaded at the first remote turn, so that no other run waits for it. */
export function remoteFor({ store }: Archive): Agent {
  return {
    recalls: true,
    async step(...turn) {
      const { remoteAgent } = await import('../../agents/remote/agent.ts');
      const { service } = await store.keyrings.of((await store.ledgers.at(turn[0].incidentId)).opening);
      return remoteAgent({ cardOf: (name) => store.remoteAgents.named(name), service }).step(...turn);
    },
  };
}
