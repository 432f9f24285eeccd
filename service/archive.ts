import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Domain } from '../protocol/domain.ts';
import { Simulators } from '../simulator/pool.ts';
import type { StoredIncident } from '../store/incidents.ts';
import { openSqlite } from '../store/sqlite.ts';
import { type Store, storeOn } from '../store/store.ts';
import type { Database } from '../store/tables.ts';
import { configFile, loadDomains } from './config.ts';
import { embedderFor } from './memory/embeddings.ts';
import { Refusal } from './refusal.ts';
import { readSettings, type Settings } from './settings.ts';

/** All that reading needs. It works without Temporal. */
export interface Archive {
  settings: Settings;
  domains: readonly Domain[];
  /** Its full path. */
  configFile: string | undefined;
  store: Store;
  simulators: Simulators;
  close(): Promise<void>;
}

export async function openArchive(env: NodeJS.ProcessEnv): Promise<Archive> {
  const domains = await loadDomains(env);
  const named = configFile(env);
  const config = named && resolve(named);
  const settings = readSettings(env);
  const embedder = settings.embeddings && embedderFor(settings.embeddings);
  const store = await storeOn(await openDatabase(settings), embedder);
  const simulators = new Simulators(store, domains, config);
  const close = (): Promise<void> => simulators.close().finally(() => store.close());
  return { settings, domains, configFile: config, store, simulators, close };
}

async function openDatabase({ databaseUrl, dataFolder }: Settings): Promise<Database> {
  if (databaseUrl) return (await import('../store/postgres.ts')).openPostgres(databaseUrl);
  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  return openSqlite(join(dataFolder, 'muster.db'));
}

export async function requireIncident({ store }: Archive, id: string): Promise<StoredIncident> {
  const incident = await store.incidents.find(id);
  if (!incident) throw new Refusal('not-found', `There is no incident "${id}".`);
  return incident;
}
