import type { Domain } from '../protocol/domain.ts';

/**
 * The conformance suite, for any test runner. It plays a scenario (a file's path, or its content as an object) with rule
 * agents, and rejects with every check that fails. It resolves with the names of the checks.
 */
export async function checkDomain(domain: Domain, scenario: string | object): Promise<string[]> {
  const [{ DOMAIN_CHECKS }, { takeSpecimen }, { loadScenario }] = await Promise.all([
    import('./conformance/checks.ts'),
    import('./conformance/specimen.ts'),
    import('../service/scenario/load.ts'),
  ]);
  const parsed =
    typeof scenario === 'string'
      ? (await loadScenario(scenario, [domain])).scenario
      : domain.scenarioSchema.parse(scenario);
  const specimen = await takeSpecimen(domain, parsed);
  const failures = Object.entries(DOMAIN_CHECKS).flatMap(([name, check]) => {
    try {
      check(specimen);
      return [];
    } catch (cause) {
      return [new Error(`Not so: ${name}. ${cause instanceof Error ? cause.message : cause}`, { cause })];
    }
  });
  if (failures.length > 0) throw new AggregateError(failures, failures.map(({ message }) => message).join('\n'));
  return Object.keys(DOMAIN_CHECKS);
}
