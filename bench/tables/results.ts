import { mean } from 'd3-array';
import type { Agent } from '../../agents/agent.ts';
import { paretoDistance } from '../../domains/table/comparison.ts';
import { picksOf, weigh } from '../../domains/table/deals.ts';
import { table } from '../../domains/table/domain.ts';
import { fairestDeals, nashShare } from '../../domains/table/fairness.ts';
import type { Deal, TableScenario } from '../../domains/table/schema.ts';
import type { Picks } from '../../domains/table/space.ts';
import { Stakes } from '../../domains/table/stakes.ts';
import { openTable } from '../../domains/table/world.ts';
import type { Domain } from '../../protocol/domain.ts';
import { InProcessIncident } from '../../service/in-process/incident.ts';

export interface Result {
  scenario: TableScenario;
  /** Null without a deal. */
  picks: Picks | null;
  exchanges: number;
  cpuMs: number;
}

export interface Summary {
  nashShare: number;
  paretoDistance: number;
  dominated: number;
  agreed: number;
  exchanges: number;
  cpuMs: number;
}

/** Through the whole protocol, with signatures and a record. */
export async function negotiate(scenario: TableScenario, agentFor?: (id: string) => Agent): Promise<Result> {
  const before = process.cpuUsage();
  const { situation } = await new InProcessIncident({
    domain: table as Domain,
    scenario,
    ...(agentFor && { agentFor }),
  }).run();
  const { user, system } = process.cpuUsage(before);
  const picks = situation.commit && picksOf(openTable(scenario), situation.commit.plan as Deal);
  return { scenario, picks, exchanges: situation.discussion.exchanges, cpuMs: (user + system) / 1_000 };
}

export async function negotiateEach(scenarios: TableScenario[]): Promise<Result[]> {
  const results: Result[] = [];
  for (const scenario of scenarios) results.push(await negotiate(scenario));
  return results;
}

/** No deal has a share of 0, and so has one below somebody's threshold. Distances are of the deals that were made. */
export function summarise(results: Result[]): Summary {
  const deals = results.flatMap(({ scenario, picks }) => {
    const world = openTable(scenario);
    if (!picks || !weigh(world, picks).passes) return [];
    const stakes = new Stakes(world);
    const [fairest = picks] = fairestDeals(stakes);
    return { share: nashShare(stakes, picks, fairest), distance: paretoDistance(world, picks) ?? Number.NaN };
  });
  const agreed = deals.length / results.length;
  return {
    nashShare: agreed * (mean(deals, ({ share }) => share) ?? 0),
    paretoDistance: mean(deals, ({ distance }) => distance) ?? Number.NaN,
    dominated: deals.filter(({ distance }) => distance > 0).length,
    agreed,
    exchanges: mean(results, ({ exchanges }) => exchanges) ?? 0,
    cpuMs: mean(results, ({ cpuMs }) => cpuMs) ?? 0,
  };
}

export function describe({ nashShare, paretoDistance, dominated, agreed, exchanges, cpuMs }: Summary): string {
  const quality = `Nash share ${nashShare.toFixed(3)}, distance ${paretoDistance.toFixed(3)}, ${dominated} dominated`;
  return `${quality}, ${Math.round(100 * agreed)}% agreed, ${exchanges.toFixed(1)} exchanges, ${Math.round(cpuMs)} ms`;
}
