import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Domain } from '../protocol/domain.ts';
import type { StoredIncident } from '../store/incidents.ts';
import { openSqlite } from '../store/sqlite.ts';
import { type Store, storeOn } from '../store/store.ts';
import type { Database } from '../store/tables.ts';
import { loadDomains } from './config.ts';
import { embedderFor } from './memory/embeddings.ts';
import { Refusal } from './refusal.ts';
import { readSettings, type Settings } from './settings.ts';

/** All that reading needs. It works without Temporal. */
export interface Archive {
  settings: Settings;
  domains: readonly Domain[];
  store: Store;
}

export async function openArchive(env: NodeJS.ProcessEnv, given?: readonly Domain[]): Promise<Archive> {
  const domains = given ?? (await loadDomains(env));
  const settings = readSettings(env);
  const embedder = settings.embeddings && embedderFor(settings.embeddings);
  return { settings, domains, store: await storeOn(await openDatabase(settings), domains, embedder) };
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
