import { seal } from '../../protocol/record/chain.ts';
import type { PinnedKeys } from '../../protocol/verify/links.ts';
import { type Archive, requireIncident } from '../process/archive.ts';

const ENTRIES_PER_CHUNK = 500;

/** The record as it stands now, sealed, in chunks of JSON Lines. */
export async function* exportRecord(archive: Archive, id: string): AsyncGenerator<string> {
  const { tip } = await requireIncident(archive, id);
  for (let afterSeq = 0; afterSeq < tip.seq; afterSeq += ENTRIES_PER_CHUNK) {
    const entries = await archive.store.records.read(id, { afterSeq, toSeq: tip.seq, limit: ENTRIES_PER_CHUNK });
    yield entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
  }
  yield `${JSON.stringify(seal(tip, archive.store.keys.service, new Date().toISOString()))}\n`;
}

/** The public keys to pin for this installation and, with an incident, for its agents. */
export async function publicKeys(archive: Archive, id?: string): Promise<PinnedKeys> {
  const serviceKey = archive.store.keys.service.publicKey;
  if (id === undefined) return { serviceKey };
  await requireIncident(archive, id);
  const { agents } = (await archive.store.ledgers.at(id, { seq: 1 })).opening;
  return { serviceKey, agents: agents.map(({ id: agent, publicKey }) => ({ id: agent, publicKey })) };
}
