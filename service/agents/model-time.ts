import { z } from 'zod';
import { type Scenario, scenarioFields } from '../../protocol/scenario.ts';
import type { Settings } from '../process/settings.ts';
import type { LoadedScenario } from '../scenario/validate.ts';
import { modelKindsOf } from './model-key.ts';

const DEFAULTS = scenarioFields('', z.never()).limits.parse({});

/**
 * The scenario with time enough for its slowest kind of model. Each limit on time that it leaves at the default is set
 * from the model's timeout, so the record says which limits held. A round and an incident only ever get longer.
 */
export function withModelTime(loaded: LoadedScenario, defaultKind: string | undefined, { models }: Settings): Scenario {
  const { scenario } = loaded;
  const timeouts = modelKindsOf(loaded, defaultKind).map((kind) => models[kind].timeoutMs);
  if (timeouts.length === 0) return scenario;
  const factor = Math.max(...timeouts) / DEFAULTS.turnTimeoutMs;
  const limits = { ...scenario.limits };
  for (const name of ['turnTimeoutMs', 'roundTimeMs', 'incidentTimeMs'] as const) {
    const times = name === 'turnTimeoutMs' ? factor : Math.max(1, factor);
    if (limits[name] === DEFAULTS[name]) limits[name] = Math.round(DEFAULTS[name] * times);
  }
  return { ...scenario, limits };
}
