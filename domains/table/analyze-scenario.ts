import type { Domain } from '../../protocol/domain.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Scenario } from '../../protocol/scenario.ts';
import { analyzeTable, type TableAnalysis } from './analyze.ts';
import { table } from './domain.ts';

export function analyze({ domain, scenario }: { domain: Domain; scenario: Scenario }): TableAnalysis {
  if (domain.id !== table.id)
    throw new Refusal('invalid', `Only a table can be analyzed, and this scenario's domain is ${domain.id}.`);
  return analyzeTable(table.scenarioSchema.parse(scenario));
}
