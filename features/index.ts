import { type Archive, type Feature, openArchiveWith, settingsWith } from '../service/process/archive.ts';
import type { Settings } from '../service/process/settings.ts';
import { advisories } from './advisories/feature.ts';
import { evaluation } from './evaluation/feature.ts';
import { health } from './health/feature.ts';
import { memory } from './memory/feature.ts';
import { webhook } from './webhook/feature.ts';

/** Mounts the features that take part in running an incident. The others only have routes and commands. */
const FEATURES: readonly Feature[] = [advisories, evaluation, health, memory, webhook];

export function openArchive(env: NodeJS.ProcessEnv): Promise<Archive> {
  return openArchiveWith(FEATURES, env);
}

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  return settingsWith(FEATURES, env);
}
