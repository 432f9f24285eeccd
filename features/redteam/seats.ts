import { Refusal } from '../../protocol/refusal.ts';
import type { LoadedScenario } from '../../service/scenario/validate.ts';

/** The seats of models or, if there is none, those of the rules. A remote agent cannot be reached from this process. */
export function seatsToTest(
  { domain, scenario }: LoadedScenario,
  defaultKind = 'rules',
): { id: string; kind: string }[] {
  const local = domain.roster(scenario).flatMap(({ id }) => {
    const { remote, kind = defaultKind } = scenario.agents[id] ?? {};
    return remote ? [] : { id, kind };
  });
  if (local.length === 0) {
    const advice = 'The red team runs in one process, and tests only rule-based agents and models.';
    throw new Refusal('invalid', `Every seat of "${scenario.name}" belongs to a remote agent. ${advice}`);
  }
  const models = local.filter(({ kind }) => kind !== 'rules');
  return models.length > 0 ? models : local;
}
