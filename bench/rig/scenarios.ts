import { loadScenario } from '../../service/scenario/load.ts';
import type { LoadedScenario } from '../../service/scenario/validate.ts';

/** A preset without its script, so that it makes one decision. */
export async function oneDecision(preset: string): Promise<LoadedScenario> {
  const { domain, scenario } = await loadScenario(preset);
  return { domain, scenario: { ...scenario, script: [] } };
}

/** Evidence for `table/clinic`. Each piece bumps the state version if the one before it had the number before. */
export function thresholdChange(number: number): object {
  return { id: `change-${number}`, kind: 'threshold-changed', party: 'budget', threshold: 49 - (number % 40) };
}
