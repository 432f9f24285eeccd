import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { PromptFile } from '../../agents/model/prompts.ts';
import type { Sample } from '../../otel/metrics.ts';
import type { Telemetry } from '../../otel/telemetry.ts';
import type { Domain } from '../../protocol/domain.ts';
import type { Memory } from '../../protocol/recall.ts';
import type { Setting } from '../../protocol/record/situation.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { Simulators } from '../../simulator/pool.ts';
import type { Eraser } from '../../store/erasures.ts';
import type { Follower } from '../../store/followers.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import { openSqlite } from '../../store/sqlite.ts';
import type { TurnKey } from '../../store/steps.ts';
import { type Store, storeOn } from '../../store/store.ts';
import type { Database } from '../../store/tables.ts';
import { configFile, loadDomains } from './config.ts';
import { readKernelSettings, type Settings } from './settings.ts';

/** What a feature gives the kernel. Load what is heavy inside these, since every command mounts every feature. */
export interface Feature {
  name: string;
  /** A worker keeps it level with the records. */
  follower?: Follower;
  /** Makes its tables anew, where rebuilding `follower` is not all of it. */
  rebuild?(archive: Archive): Promise<unknown>;
  /** Users may replace these, as they may an agent's. */
  prompts?: PromptFile[];
  /** Refuses settings that are wrong. Gives those in which two workers must agree to share an incident. */
  profile?(settings: Settings): unknown;
  /** What a new incident keeps in its setup: `afterCommit` for its workflow hook, and `afterRound` for its follower. */
  hooksFor?(domain: Domain, settings: Settings): { afterRound?: unknown; afterCommit?: unknown };
  activities?(archive: Archive, telemetry: Telemetry): Promise<object>;
  /** Prepares what it does in a worker beside activities. The function that it gives runs until `terms.stop`. */
  work?(archive: Archive, terms: WorkerTerms): Promise<() => Promise<void>>;
  recall?(archive: Archive, setting: Setting, turn: TurnKey): Promise<Memory[]>;
  /** Removes the spans that it has kept since before `cutoff`, or with `dryRun` only counts them. */
  prune?(archive: Archive, cutoff: Date, dryRun: boolean): Promise<number>;
  erase?: Eraser;
  /** What holds a copy of an incident's content, which erasing it leaves alone. Each in a few words. */
  copiesOf?(archive: Archive, incidentId: string): Promise<string[]>;
  metrics?(archive: Archive, nowMs: number): Promise<Sample[]>;
}

/** The incidents that a worker looks after: those of its domains that no other live worker does. */
export interface Share {
  only: string | undefined;
  domains: string[];
  otherHomes: string[];
  otherIncidents: string[];
}

export interface WorkerTerms {
  telemetry: Telemetry;
  share(): Promise<Share>;
  stop: AbortSignal;
}

/** All that reading needs. It works without Temporal. */
export interface Archive {
  settings: Settings;
  features: readonly Feature[];
  domains: readonly Domain[];
  /** Its full path. */
  configFile: string | undefined;
  store: Store;
  simulators: Simulators;
  close(): Promise<void>;
}

export async function openArchiveWith(features: readonly Feature[], env: NodeJS.ProcessEnv): Promise<Archive> {
  const domains = await loadDomains(env);
  const named = configFile(env);
  const config = named && resolve(named);
  const settings = settingsWith(features, env);
  const store = await storeOn(await openDatabase(settings));
  const simulators = new Simulators(store, domains, config);
  const close = (): Promise<void> => simulators.close().finally(() => store.close());
  return { settings, features, domains, configFile: config, store, simulators, close };
}

export function settingsWith(features: readonly Feature[], env: NodeJS.ProcessEnv): Settings {
  const settings = { ...readKernelSettings(env), featurePrompts: features.flatMap(({ prompts = [] }) => prompts) };
  for (const feature of features) feature.profile?.(settings);
  return settings;
}

async function openDatabase({ databaseUrl, dataFolder }: Settings): Promise<Database> {
  if (databaseUrl) return (await import('../../store/postgres.ts')).openPostgres(databaseUrl);
  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  return openSqlite(join(dataFolder, 'muster.db'));
}

export async function requireIncident({ store }: Archive, id: string): Promise<StoredIncident> {
  const incident = await store.incidents.find(id);
  if (incident) return incident;
  const erasure = await store.erasures.find(id);
  throw new Refusal(
    'not-found',
    erasure ? `The incident "${id}" was erased by ${erasure.by} at ${erasure.at}.` : `There is no incident "${id}".`,
  );
}
