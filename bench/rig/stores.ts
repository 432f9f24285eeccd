import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startServer } from '../../api/server.ts';
import { BUILT_IN_DOMAINS } from '../../domains/registry.ts';
import { ensureAdminToken } from '../../features/access/access.ts';
import { openArchive } from '../../features/index.ts';
import { requestAnsweredBy } from '../../protocol/record/entry.ts';
import { statusOf } from '../../protocol/record/head.ts';
import { describeOpening } from '../../protocol/record/opening.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';
import type { Archive } from '../../service/process/archive.ts';
import { loadPreset } from '../../service/scenario/load.ts';
import { ELSEWHERE, serveElsewhere } from './elsewhere.ts';

// Stores of many incidents, or of a long one, for the benches of the API and the console.

export const LONG_ENTRIES = 20_000;
export const TOKEN = 'a-token-for-the-bench';

const loaded = await loadPreset('table/clinic', BUILT_IN_DOMAINS);

/** Real negotiations, with evidence between them until the record is long enough. */
export async function negotiate(entries: number): Promise<InProcessIncident> {
  const scenario = { ...loaded.scenario, limits: { ...loaded.scenario.limits, rounds: 100_000 } };
  const incident = await new InProcessIncident({ ...loaded, scenario, keepOpen: true }).run();
  const [{ id: party = '' } = {}] = loaded.domain.roster(scenario);
  for (let count = 1; incident.entries.length < entries; count++) {
    const evidence = { id: `e${count}`, kind: 'threshold-changed', party, threshold: 50 + (count % 2) };
    await incident.request(evidence.id, { kind: 'evidence', evidence, by: 'bench' });
  }
  return incident;
}

/** The entries keep the hashes and signatures of the run in this process, so they go in as rows, and do not verify. */
export async function keep(
  { store }: Archive,
  incidentId: string,
  { entries, situation }: Pick<InProcessIncident, 'entries' | 'situation'>,
): Promise<void> {
  const { domain, scenario, opening: own } = situation.setting;
  const terms = { domain, scenario, incidentId, seed: own.seed, agentKind: 'rules', by: 'bench' };
  const opening = describeOpening(terms, store.keys);
  const setup = { incidentId, bounds: scenario.limits, keepOpen: true, paceMs: 0 };
  await store.incidents.create({ opening, name: scenario.name, fingerprint: '', setup });
  await store.db.transaction().execute(async (tx) => {
    for (const entry of entries.slice(1)) {
      // The first follows an opening of its own.
      const body = JSON.stringify(entry.seq === 2 ? { ...entry, prev: null } : entry);
      const row = { incident_id: incidentId, seq: entry.seq, type: entry.type, request_id: requestAnsweredBy(entry) };
      await tx
        .insertInto('entries')
        .values({ ...row, body })
        .execute();
    }
    const tip = {
      seq: entries.length,
      hash: entries.at(-1)?.hash,
      head: JSON.stringify(situation.head),
      status: statusOf(situation.head),
    };
    await tx
      .updateTable('incidents')
      .set({ ...tip, home: ELSEWHERE })
      .where('id', '=', incidentId)
      .execute();
  });
  for (const { type, round, data } of incidentId === 'subject' ? entries : []) {
    if (type !== 'exchange.ended') continue;
    for (const { id: agent } of opening.agents) {
      const key = { incidentId, round: round ?? 0, exchange: data.exchange, agent, step: 1 };
      await store.steps.finish(key, { outcome: 'messages', messages: [] }, 1);
    }
  }
}

/** A server whose store holds `subject` under that id, and copies of `small` to make up the number. */
export async function serve(incidents: number, small: InProcessIncident, subject: InProcessIncident) {
  const env = {
    ...process.env,
    MUSTER_DATA: await mkdtemp(join(tmpdir(), 'muster-bench-')),
    MUSTER_ADMIN_TOKEN: TOKEN,
  };
  const archive = await openArchive(env);
  await ensureAdminToken(archive, env);
  for (let count = 1; count < incidents; count++) await keep(archive, `small-${count}`, small);
  await keep(archive, 'subject', subject);
  const elsewhere = await serveElsewhere(archive.store);
  const server = await startServer(archive, env, { host: '127.0.0.1', port: 0 });
  await server.temporal.tried;
  return {
    origin: server.origin,
    entries: subject.entries.length,
    async timeMs(path: string): Promise<number> {
      const start = performance.now();
      const response = await fetch(`${server.origin}/api/v1${path}`, { headers: { Authorization: `Bearer ${TOKEN}` } });
      await response.json();
      if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
      return performance.now() - start;
    },
    async close(): Promise<void> {
      await server.drain();
      elsewhere[Symbol.dispose]();
      await archive.close();
      await rm(env.MUSTER_DATA, { recursive: true });
    },
  };
}
