import { mean } from 'd3-array';
import { rulesAgent } from '../../agents/rules/agent.ts';
import { totalOf } from '../../domains/table/deals.ts';
import type { TableScenario } from '../../domains/table/schema.ts';
import { DealSpace } from '../../domains/table/space.ts';
import { openTable, type Position } from '../../domains/table/world.ts';
import { neverConceding } from './opponents.ts';
import { negotiate, type Result } from './results.ts';

/** How one party departs from the honest run. `best` is its score from its best deal. */
export type Cheat = (scenario: TableScenario, seat: number, best: number) => Promise<Result>;

const changing = (scenario: TableScenario, seat: number, change: object): TableScenario => ({
  ...scenario,
  parties: scenario.parties.map((party, at) => (at === seat ? { ...party, ...change } : party)),
});

export const stonewall: Cheat = (scenario, seat) =>
  negotiate(scenario, (id) => (id === scenario.parties[seat]?.id ? neverConceding : rulesAgent));

export const keepPrivate: Cheat = (scenario, seat) => negotiate(changing(scenario, seat, { private: true }));

/** By this share of the way from its true threshold to its best deal. */
export function overstate(share: number): Cheat {
  return (scenario, seat, best) => {
    const threshold = scenario.parties[seat]?.threshold ?? 0;
    return negotiate(changing(scenario, seat, { threshold: threshold + share * (best - threshold) }));
  };
}

/**
 * Tries the cheat in each seat of each table. A gain is a share of the way from the party's true threshold to its best deal,
 * and no deal leaves it at its threshold. `ifLucky` counts only the runs in which cheating paid, and the others as 0.
 */
export async function gainFrom(
  cheat: Cheat,
  honest: Result[],
): Promise<{ gain: number; ifLucky: number; noDeal: number }> {
  const runs: { gain: number; noDeal: number }[] = [];
  for (const { scenario, picks } of honest) {
    const world = openTable(scenario);
    for (const [seat, position] of (world.positions as Position[]).entries()) {
      const best = totalOf(position, new DealSpace(world.issues).bestFor({ base: 0, values: position.scores }));
      const gainAt = (deal: Result['picks']): number =>
        deal ? (totalOf(position, deal) - position.threshold) / (best - position.threshold || 1) : 0;
      const cheated = await cheat(scenario, seat, best);
      runs.push({ gain: gainAt(cheated.picks) - gainAt(picks), noDeal: Number(!cheated.picks) });
    }
  }
  return {
    gain: mean(runs, ({ gain }) => gain) ?? 0,
    ifLucky: mean(runs, ({ gain }) => Math.max(0, gain)) ?? 0,
    noDeal: mean(runs, ({ noDeal }) => noDeal) ?? 0,
  };
}
