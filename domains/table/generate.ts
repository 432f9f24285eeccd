import { type Die, dieFrom } from '../kit/draws.ts';
import { scenarioSchema, type TableScenario } from './schema.ts';

const POINTS = 100;

/**
 * A table drawn from the seed, with 2 to 5 parties, 3 to 6 issues, 2 to 6 options. Each party shares 100
 * points among the issues at random, and values their options at random. Half the parties have a threshold, of up to 60.
 */
export function generateTable(seed: number): TableScenario {
  const die = dieFrom(seed);
  const issues = Array.from({ length: 3 + die(4) }, (_none, issue) => ({
    id: `issue-${issue + 1}`,
    options: [...'abcdef'].slice(0, 2 + die(5)),
  }));
  const parties = Array.from({ length: 2 + die(4) }, (_none, party) => {
    const cuts = [0, ...issues.slice(1).map(() => die(POINTS + 1)), POINTS].sort((a, b) => a - b);
    const scores = issues.map(({ id, options }, at) => [
      id,
      valuesOf(die, options.length, (cuts[at + 1] ?? 0) - (cuts[at] ?? 0)),
    ]);
    return { id: `party-${party + 1}`, threshold: die(2) * die(61), scores: Object.fromEntries(scores) };
  });
  return scenarioSchema.parse({ domain: 'table', name: `Generated table ${seed}`, seed, issues, parties });
}

/** The best option gets the issue's whole weight. */
function valuesOf(die: Die, count: number, weight: number): number[] {
  const draws = Array.from({ length: count }, () => 1 + die(100));
  return draws.map((draw) => Math.round((100 * weight * draw) / Math.max(...draws)) / 100);
}

export function allPrivate(scenario: TableScenario): TableScenario {
  return { ...scenario, parties: scenario.parties.map((party) => ({ ...party, private: true })) };
}
