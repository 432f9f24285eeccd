import { isModelKind, type ModelKind } from '../../models/settings.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { readKernelSettings } from '../process/settings.ts';
import type { LoadedScenario } from '../scenario/validate.ts';

const NEEDS: Record<ModelKind, string> = {
  claude: 'Claude agents need a key',
  openai: 'Agents of the kind openai need a server',
};

/** The kinds of model that have a seat. */
export function modelKindsOf({ domain, scenario }: LoadedScenario, defaultKind: string | undefined): ModelKind[] {
  const kinds = domain.roster(scenario).map(({ id }) => {
    const { remote, person, kind = defaultKind } = scenario.agents[id] ?? {};
    return remote || person ? undefined : kind;
  });
  return [...new Set(kinds.filter(isModelKind))];
}

export function needsModel(loaded: LoadedScenario, defaultKind: string | undefined): boolean {
  return modelKindsOf(loaded, defaultKind).length > 0;
}

/** For a process that is its own worker. Elsewhere the key is the worker's, and the incident waits for one. */
export function requireModelKey(loaded: LoadedScenario, defaultKind: string | undefined, env: NodeJS.ProcessEnv): void {
  for (const kind of modelKindsOf(loaded, defaultKind)) {
    const { missing } = readKernelSettings(env).models[kind];
    if (missing) throw new Refusal('invalid', `${NEEDS[kind]}, and ${missing} Rule-based agents need none.`);
  }
}
