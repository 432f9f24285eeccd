import { type Die, dieFrom, seedFor } from '../kit/draws.ts';
import { forecastPlan } from './forecast.ts';
import { generateScenario } from './generate.ts';
import { scenarioSchema } from './references.ts';
import type { WildfireScenario } from './scenario.ts';
import type { Fact } from './schema.ts';
import { nearestPlans } from './search.ts';
import { openWorld } from './world.ts';

/**
 * A generated map on which the agents know more than the map shows, and want different things. Every seed is taken as it
 * comes:
 *
 * - There is one bus, so the truck must either help it or carry the hand crew to the fire.
 * - Each agent holds two facts, drawn at random.
 * - The simulator, told all six, finds what each agent would order alone, and a compromise. A target's aspiration is its best
 *   figure in those plans, and its floor is its worst. So an agent can have its way only at the others' cost.
 */
export function contestedScenario(seed: number): WildfireScenario {
  const base = generateScenario(seed);
  const secrets = secretsFor(base, dieFrom(seedFor('contested', seed)));
  const scenario = scenarioSchema.parse({
    ...base,
    name: `Contested map ${seed}`,
    vehicles: base.vehicles.filter(({ id }) => id !== 'bus-2'),
    observations: secrets.map(([agent, fact], index) => ({ id: `${fact.kind}-${index + 1}`, agent, fact })),
  });
  const view = { ...openWorld(scenario, seed).known, facts: secrets.map(([, fact]) => fact) };
  const figures = nearestPlans(view).map((plan) => forecastPlan(view, plan).metrics);
  const goalOf = (id: string): object => {
    const values = figures.map((metrics) => metrics[id] ?? 0);
    return { aspiration: Math.min(...values), floor: Math.max(...values) };
  };
  const targets = Object.fromEntries(Object.keys(scenario.targets).map((id) => [id, goalOf(id)]));
  return scenarioSchema.parse({ ...scenario, targets });
}

function secretsFor({ communities, shelters, roads, lines, wind }: WildfireScenario, die: Die): [string, Fact][] {
  const oneOf = <Item>(items: readonly Item[]): Item => items[die(items.length)] as Item;
  const morePeople = (): Fact => ({ kind: 'more-people', community: oneOf(communities).id, people: 5 * (2 + die(4)) });
  const ways = roads.filter(({ to }) => !lines.some(({ id }) => id === to));
  const from = oneOf(['north-west', 'south-west'] as const);
  return [
    ['evacuation', morePeople()],
    ['evacuation', morePeople()],
    ['fire-operations', { kind: 'wind-change', atMinute: 25 + die(21), wind: { ...wind, from } }],
    ['fire-operations', { kind: 'dry-fuel', around: oneOf(lines).at, radius: 4 }],
    ['logistics', { kind: 'road-blocked', road: oneOf(ways).id }],
    ['logistics', { kind: 'shelter-limit', shelter: oneOf(shelters).id, places: 10 * (7 + die(3)) }],
  ];
}
