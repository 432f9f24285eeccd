import { NO_KEY } from '../agents/claude/failure.ts';
import { Refusal } from './refusal.ts';
import type { LoadedScenario } from './scenario/validate.ts';
import { readSettings } from './settings.ts';

/** For a process that is its own worker. Elsewhere the key is the worker's, and its lack escalates. */
export function requireModelKey(
  { domain, scenario }: LoadedScenario,
  defaultKind: string | undefined,
  env: NodeJS.ProcessEnv,
): void {
  const needed = domain.roster(scenario).some(({ id }) => (scenario.agents[id]?.kind ?? defaultKind) === 'claude');
  if (needed && !readSettings(env).model.apiKey) {
    throw new Refusal('invalid', `Claude agents need a key, and ${NO_KEY} Rule-based agents need none.`);
  }
}
