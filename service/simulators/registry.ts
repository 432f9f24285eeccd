import { Refusal } from '../../protocol/refusal.ts';
import { clientFor } from '../../simulator/outside/asker.ts';
import { audit } from '../../store/audit.ts';
import type { StoredSimulator } from '../../store/simulators.ts';
import { idTaken } from '../incidents/claim.ts';
import type { Archive } from '../process/archive.ts';
import type { RegisteredSimulator, SimulatorRegistration } from '../shapes/simulators.ts';

const REGISTRATION_MS = 5_000;

const shown = ({ id: _id, ...simulator }: StoredSimulator): RegisteredSimulator => simulator;

export async function listSimulators({ store }: Archive): Promise<RegisteredSimulator[]> {
  return (await store.simulators.list()).map(shown);
}

/** It must answer now, so that a mistyped address is refused, and leaves no incident waiting. */
export async function registerSimulator(
  { store }: Archive,
  request: SimulatorRegistration,
  by: string,
): Promise<RegisteredSimulator> {
  const { id, name, url } = request;
  if (!(await store.simulators.addedAs(id))) {
    const version = await (await clientFor(request)).version(REGISTRATION_MS).catch((error: Error) => {
      throw new Refusal('invalid', `${error.message} It must be running, and answer GET ${url} with {"version": "1"}.`);
    });
    await store.simulators.add({ ...request, version, problem: null, addedBy: by });
  }
  const simulator = await store.simulators.addedAs(id);
  if (!simulator)
    throw new Refusal('conflict', `There is already a simulator "${name}". Remove it, or choose another name.`);
  if (simulator.name !== name || simulator.url !== url) throw idTaken(id);
  await audit(store.db, {
    action: 'simulator.registered',
    by,
    subject: name,
    detail: `at ${new URL(url).origin}`,
    once: id,
  });
  return shown(simulator);
}

/** An open incident that needs a new forecast from it escalates from now on. */
export async function removeSimulator({ store }: Archive, name: string, by: string): Promise<RegisteredSimulator> {
  const removed = await store.simulators.remove(name, by);
  if (!removed) throw new Refusal('not-found', `There is no simulator "${name}".`);
  await audit(store.db, { action: 'simulator.removed', by, subject: name });
  return shown(removed);
}

/** Gives its version. One that is down is not refused, since the incident can wait for it. */
export async function requireSimulator({ store, simulators }: Archive, name: string): Promise<string> {
  const version = await simulators.outside.versionOf(name);
  if (version !== undefined) return version;
  const known = (await store.simulators.list()).map((simulator) => simulator.name).join(', ') || 'none';
  const advice = `An admin adds one with "muster simulator add NAME URL". Registered: ${known}.`;
  throw new Refusal('invalid', `simulator: none named "${name}" is registered. ${advice}`);
}
