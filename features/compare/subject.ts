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
  const advice = 'A domain made with defineDomain can have a "comparison" with "figures" and "baselines".';
  throw new Refusal('invalid', `The domain ${id} has no baselines to compare with. ${advice}`);
}

function familiesOf(domain: Domain): { name: string; domain: Domain; generate(seed: number): Scenario }[] {
  const { generate: generated, families } = domain.comparison ?? {};
  return Object.entries({ generated, ...families }).flatMap(([family, generate]) =>
    generate ? { name: `${domain.id}/${family}`, domain, generate } : [],
  );
}

/** A preset, a file, a folder, or a family such as `DOMAIN/generated`. */
export async function loadSubject(
  name: string,
  domains: readonly Domain[],
  parties?: string[],
): Promise<ComparedScenario> {
  const families = domains.flatMap(familiesOf);
  const family = families.find((known) => known.name.toLowerCase() === name.toLowerCase());
  if (family && !parties) {
    const { domain, generate } = family;
    const kind = family.name.slice(domain.id.length + 1);
    const title = `${kind.charAt(0).toUpperCase()}${kind.slice(1)} ${domain.id} scenarios`;
    return { domain, scenario: { ...generate(1), name: title, seed: 1 }, generate };
  }
  const barren = domains.find(({ id }) => !family && `${id}/generated`.toLowerCase() === name.toLowerCase());
  if (barren) {
    const offered = families.map((known) => known.name).join(', ');
    throw new Refusal('invalid', `The domain ${barren.id} generates no scenarios. Try ${offered}.`);
  }
  return loadScenario(name, domains, parties);
}
