import { readFile } from 'node:fs/promises';
import { MODEL_KINDS } from '../../models/settings.ts';
import { hashOf } from '../../protocol/canonical.ts';
import { PERSON } from '../../protocol/seat.ts';
import type { Abilities } from '../../store/workers.ts';
import { WORKFLOW_HASH_PATH } from '../../temporal/bundle.ts';
import type { Archive } from '../process/archive.ts';

export interface Needs {
  domain: string;
  agentKinds: string[];
}

export function abilitiesOf({ domains, settings }: Archive): Abilities {
  return {
    domains: Object.fromEntries(domains.map(({ id, version }) => [id, version])),
    agentKinds: ['rules', 'remote', PERSON, ...MODEL_KINDS.filter((kind) => !settings.models[kind].missing)],
  };
}

export function canDo({ domains, agentKinds }: Abilities, needs: Needs): boolean {
  return Object.hasOwn(domains, needs.domain) && needs.agentKinds.every((kind) => agentKinds.includes(kind));
}

/**
 * Processes share a task queue only if it makes no difference which of them takes a piece of work. So one that lacks a
 * domain or a key, or has another build, simulator, key, model or judge, never takes what another has begun.
 */
export async function profileOf({ settings, store, features }: Archive, abilities: Abilities): Promise<string> {
  const models = Object.values(settings.models).map(
    ({ concurrentCalls: _calls, timeoutMs: _ms, captureContent: _capture, judgeModel: _judge, ...shared }) => shared,
  );
  const build = await readFile(WORKFLOW_HASH_PATH, 'utf8');
  const ofFeatures = features.map((feature) => feature.profile?.(settings) ?? null);
  // With the secret in it, the name says nothing about the key.
  return hashOf([store.keys.secret, build, abilities, models, settings.promptsFolder ?? null, ofFeatures]).slice(0, 8);
}
