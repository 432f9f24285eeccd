import { seal } from '../../protocol/record/chain.ts';
import type { Keyring } from '../../protocol/signature.ts';
import type { PinnedKeys } from '../../protocol/verify/links.ts';
import { type Archive, requireIncident } from '../process/archive.ts';

const ENTRIES_PER_CHUNK = 500;

/** The record as it stands now, sealed, in chunks of JSON Lines. */
export async function* exportRecord(archive: Archive, id: string): AsyncGenerator<string> {
  const { tip } = await requireIncident(archive, id);
  const { service } = await keysOf(archive, id);
  for (let afterSeq = 0; afterSeq < tip.seq; afterSeq += ENTRIES_PER_CHUNK) {
    const entries = await archive.store.records.read(id, { afterSeq, toSeq: tip.seq, limit: ENTRIES_PER_CHUNK });
    yield entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  }
  yield `${JSON.stringify(seal(tip, service, new Date().toISOString()))}\n`;
}

/** The public keys to pin for this installation and, with an incident, for its agents. */
export async function publicKeys(archive: Archive, id?: string): Promise<PinnedKeys> {
  if (id === undefined) {
    const [{ service }, ...earlier] = await archive.store.keyrings.all();
    const earlierServiceKeys = earlier.map((keys) => keys.service.publicKey);
    return { serviceKey: service.publicKey, ...(earlier.length > 0 && { earlierServiceKeys }) };
  }
  await requireIncident(archive, id);
  const serviceKey = (await keysOf(archive, id)).service.publicKey;
  const { agents } = (await archive.store.ledgers.at(id, { seq: 1 })).opening;
  return { serviceKey, agents: agents.map(({ id: agent, publicKey }) => ({ id: agent, publicKey })) };
}

async function keysOf({ store }: Archive, id: string): Promise<Keyring> {
  const [first] = await store.records.read(id, { toSeq: 1 });
  return first?.type === 'incident.opened' ? store.keyrings.of(first.data) : store.keys;
}
