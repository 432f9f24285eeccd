import { analyzeTable, type TableAnalysis } from '../domains/table/analyze.ts';
import { table } from '../domains/table/domain.ts';
import { Refusal } from './refusal.ts';
import type { LoadedScenario } from './scenario/validate.ts';

export function analyze({ domain, scenario }: LoadedScenario): TableAnalysis {
  if (domain.id !== table.id)
    throw new Refusal('invalid', `Only a table can be analyzed, and this scenario's domain is ${domain.id}.`);
  return analyzeTable(table.scenarioSchema.parse(scenario));
}
