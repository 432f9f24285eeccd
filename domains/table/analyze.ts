import { weighAll } from './deals.ts';
import type { TableScenario } from './schema.ts';
import { openTable } from './world.ts';

export interface TableAnalysis {
  deals: number;
  passing: number;
  unanimous: number;
  /** Deals that no other beats for one party without being worse for another. */
  pareto: number;
}

/** Counts with every party's scores known, before any evidence. */
export function analyzeTable(scenario: TableScenario): TableAnalysis {
  const all = weighAll(openTable(scenario));
  return {
    deals: all.length,
    passing: all.filter(({ passes }) => passes).length,
    unanimous: all.filter(({ supporters }) => supporters.length === scenario.parties.length).length,
    pareto: countUndominated(all.map(({ totals }) => totals)),
  };
}

/** Only a deal with a greater sum can dominate, so in order of falling sum each needs comparing with the front alone. */
function countUndominated(deals: number[][]): number {
  const bySum = new Map<number, number[][]>();
  for (const totals of deals) {
    const sum = Math.round(totals.reduce((a, b) => a + b, 0) * 1e6);
    const equals = bySum.get(sum) ?? [];
    equals.push(totals);
    bySum.set(sum, equals);
  }
  const front: number[][] = [];
  for (const [, equals] of [...bySum].sort(([a], [b]) => b - a)) {
    const kept = equals.filter((totals) => !front.some((other) => isNoWorse(other, totals)));
    for (const totals of kept) front.push(totals);
  }
  return front.length;
}

function isNoWorse(a: number[], b: number[]): boolean {
  return a.every((total, party) => total >= (b[party] ?? 0));
}
