import { NO_KEY } from '../../models/failure.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { readKernelSettings } from '../process/settings.ts';
import type { LoadedScenario } from '../scenario/validate.ts';

export function needsModel({ domain, scenario }: LoadedScenario, defaultKind: string | undefined): boolean {
  return domain.roster(scenario).some(({ id }) => {
    const { remote, kind = defaultKind } = scenario.agents[id] ?? {};
    return !remote && kind === 'claude';
  });
}

/** For a process that is its own worker. Elsewhere the key is the worker's, and its lack escalates. */
export function requireModelKey(loaded: LoadedScenario, defaultKind: string | undefined, env: NodeJS.ProcessEnv): void {
  if (needsModel(loaded, defaultKind) && !readKernelSettings(env).model.apiKey) {
    throw new Refusal('invalid', `Claude agents need a key, and ${NO_KEY} Rule-based agents need none.`);
  }
}
