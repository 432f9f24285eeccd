// The general search on problems of about a million plans, beside random search with the same 2,000 forecasts.
import { mean } from 'd3-array';
import { z } from 'zod';
import { type Die, dieFrom, draw } from '../domains/kit/draws.ts';
import { generalSearch } from '../domains/kit/search/general.ts';
import { among, numbers, type Space, together } from '../domains/kit/search/space.ts';

const BUDGET = 2_000;
const SEEDS = { first: Number(process.argv[2] ?? 1001), count: 20 };

/** Higher is better, and null is infeasible. */
type Problem = { parts: Space[]; score(plan: number[]): number | null };

const several = <Item>(length: number, make: (at: number) => Item): Item[] =>
  Array.from({ length }, (_, at) => make(at));
const options = (count: number): Space => among(several(count, (at) => at));
const total = (plan: number[], of: (pick: number, at: number) => number): number =>
  plan.reduce((sum, pick, at) => sum + of(pick, at), 0);

const KINDS: Record<string, (die: Die) => Problem> = {
  'Six independent choices'(die) {
    const worth = several(6, () => several(10, () => die(1000)));
    return { parts: several(6, () => options(10)), score: (plan) => total(plan, (pick, at) => worth[at][pick]) };
  },
  'Three amounts, with several peaks'(die) {
    const peaks = several(6, () => ({ at: several(3, () => die(100)), height: 500 + die(500), width: 10 + die(20) }));
    const height = (plan: number[], { at, height, width }: (typeof peaks)[0]): number =>
      height / (1 + total(plan, (pick, axis) => ((pick - at[axis]) / width) ** 2));
    return {
      parts: several(3, () => numbers(0, 99)),
      score: (plan) => Math.max(...peaks.map((peak) => height(plan, peak))),
    };
  },
  'Sharing 27 units among six'(die) {
    const need = several(6, () => 10 + die(90));
    const score = (plan: number[]): number | null =>
      total(plan, (pick) => pick) > 27 ? null : total(plan, (pick, at) => need[at] * Math.sqrt(pick));
    return { parts: several(6, () => numbers(0, 9)), score };
  },
  'A knapsack of 20 items'(die) {
    const items = several(20, () => ({ weight: 1 + die(100), worth: 1 + die(100) }));
    const room = 0.3 * items.reduce((sum, { weight }) => sum + weight, 0);
    const score = (plan: number[]): number | null =>
      total(plan, (pick, at) => pick * items[at].weight) > room
        ? null
        : total(plan, (pick, at) => pick * items[at].worth);
    return { parts: several(20, () => options(2)), score };
  },
  'Ten patients to four wards of three beds'(die) {
    const suits = several(10, () => several(4, () => die(1000)));
    const isFull = (plan: number[], ward: number): boolean => total(plan, (pick) => Number(pick === ward)) > 3;
    const score = (plan: number[]): number | null =>
      [0, 1, 2, 3].some((ward) => isFull(plan, ward)) ? null : total(plan, (pick, at) => suits[at][pick]);
    return { parts: several(10, () => options(4)), score };
  },
  'Twenty switches, each bound up with three others'(die) {
    const links = several(20, (at) => ({ on: [at, die(20), die(20), die(20)], worth: several(16, () => die(1000)) }));
    const score = (plan: number[]): number =>
      links.reduce((sum, { on, worth }) => sum + worth[on.reduce((key, at) => 2 * key + plan[at], 0)], 0);
    return { parts: several(20, () => options(2)), score };
  },
  'Pure noise'(die) {
    const seed = die(1e9);
    const score = (plan: number[]): number =>
      total(
        [0, 1, 2],
        (part) =>
          draw(
            seed,
            plan.reduce((key, pick) => 10 * key + pick, 0),
            part,
          ) % 1000,
      );
    return { parts: several(6, () => options(10)), score };
  },
};

function searched({ parts, score }: Problem): number {
  const target = { id: 's', label: 's', agent: 'a', better: 'higher', aspiration: 1e6, floor: 0, hard: true } as const;
  const { search } = generalSearch({
    planSchema: z.unknown(),
    normalise: (_view, plan) => plan,
    agenda: () => null,
    spaceOf: () => together(parts, (values) => values),
    budgetOf: () => BUDGET,
    forecastAll: (_view, plans) =>
      (plans as number[][]).map(score).map((value) => ({
        violations: value === null ? [{ code: 'no', message: 'no' }] : [],
        metrics: {},
        targets: [{ ...target, value: value ?? 0 }],
      })),
  });
  const [best] = search(null, { agent: 'a', concession: 1, findRoutes: () => [] });
  return (best && score(best as number[])) ?? Number.NEGATIVE_INFINITY;
}

/** The mean of the feasible plans, and the best. */
function enumerated({ parts, score }: Problem): { typical: number; best: number } {
  const plan = parts.map(() => 0);
  let [sum, feasible, best] = [0, 0, Number.NEGATIVE_INFINITY];
  for (let carry = 0; carry < plan.length; ) {
    const value = score(plan);
    if (value !== null) [sum, feasible, best] = [sum + value, feasible + 1, Math.max(best, value)];
    for (carry = 0; carry < plan.length && ++plan[carry] === parts[carry].count; carry += 1) plan[carry] = 0;
  }
  return { typical: sum / feasible, best };
}

console.log('| Problem | General search | Best found | Random search | Best found |\n| --- | --- | --- | --- | --- |');
for (const [kind, make] of Object.entries(KINDS)) {
  const runs = several(SEEDS.count, (run) => {
    const die = dieFrom(SEEDS.first + run);
    const problem = make(die);
    const { typical, best } = enumerated(problem);
    const drawn = several(BUDGET, () => problem.score(problem.parts.map(({ count }) => die(count))) ?? typical);
    return [searched(problem), Math.max(...drawn)].map((found) => (found - typical) / (best - typical));
  });
  const cells = [0, 1].flatMap((which) => [
    mean(runs, (shares) => shares[which])?.toFixed(3),
    `${runs.filter((shares) => shares[which] > 1 - 1e-12).length} of ${SEEDS.count}`,
  ]);
  console.log(`| ${[kind, ...cells].join(' | ')} |`);
}
