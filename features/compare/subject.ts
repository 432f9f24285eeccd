import type { Domain } from '../../protocol/domain.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Scenario } from '../../protocol/scenario.ts';
import { loadScenario } from '../../service/scenario/load.ts';
import type { LoadedScenario } from '../../service/scenario/validate.ts';
import type { Comparison } from './capability.ts';

/** What a comparison runs. With `generate`, each seed has a scenario of its own, and `scenario` is only a sample. */
export interface ComparedScenario extends LoadedScenario {
  generate?: (seed: number) => Scenario;
}

export function comparisonOf({ comparison, id }: Domain): Comparison {
  if (comparison?.figures?.length && comparison.baselines) return comparison;
  const advice =
    id === 'table'
      ? 'For a table, "muster analyze" counts the deals that pass, and "muster run" shows the one agreed.'
      : 'Give its definition a "comparison" with "figures" and "baselines".';
  throw new Refusal('invalid', `The domain ${id} has no baselines to compare with. ${advice}`);
}

/** A preset, a file, or `DOMAIN/generated`. */
export async function loadSubject(name: string, domains: readonly Domain[]): Promise<ComparedScenario> {
  const domain = domains.find(({ id }) => `${id}/generated`.toLowerCase() === name.toLowerCase());
  if (!domain) {
    const loaded = await loadScenario(name, domains);
    comparisonOf(loaded.domain);
    return loaded;
  }
  const { generate } = domain.comparison ?? {};
  if (generate)
    return { domain, scenario: { ...generate(1), name: `Generated ${domain.id} scenarios`, seed: 1 }, generate };
  const offered = domains.flatMap(({ id, comparison }) => (comparison?.generate ? [`${id}/generated`] : []));
  throw new Refusal('invalid', `The domain ${domain.id} generates no scenarios. Try ${offered.join(' or ')}.`);
}
