import { setImmediate } from 'node:timers/promises';
import type { Comparison, Figure } from '../../protocol/comparison.ts';
import type { Domain } from '../../protocol/domain.ts';
import { Refusal } from '../refusal.ts';
import type { LoadedScenario } from '../scenario/validate.ts';
import { runNegotiated } from './negotiated.ts';
import { runSolo } from './solo.ts';

/** By figure id. Null where a run has no such figure, as with a mean of nothing. */
export type Figures = Record<string, number | null>;

export interface Contender {
  id: string;
  label: string;
  description: string;
  means: Figures;
  /** One for each seed, in the same order for every contender. */
  runs: Figures[];
}

export interface ScenarioComparison {
  name: string;
  domain: string;
  seeds: number[];
  figures: Figure[];
  /** Muster first. */
  contenders: Contender[];
}

const MUSTER = { id: 'muster', label: 'Muster', description: 'The agents negotiate, with no person to ask.' };
const ESCALATIONS: Figure = { id: 'escalations', label: 'Escalations and questions', better: null };

export function comparisonOf({ comparison, id }: Domain): Comparison {
  if (comparison) return comparison;
  throw new Refusal('invalid', `The domain ${id} has no baselines to compare with.`);
}

export function figuresIn(outcome: Record<string, unknown> | null, figures: Figure[]): Figures {
  const numberOrNull = (value: unknown): number | null => (typeof value === 'number' ? value : null);
  return Object.fromEntries(figures.map(({ id }) => [id, numberOrNull(outcome?.[id])]));
}

function meansOf(runs: Figures[], figures: Figure[]): Figures {
  const means = figures.map(({ id }) => {
    const values = runs.flatMap((run) => run[id] ?? []);
    const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
    return [id, values.length === 0 ? null : Math.round(mean * 1000) / 1000];
  });
  return Object.fromEntries(means);
}

/** Runs Muster and each of the domain's baselines on the same seeds, counting up from the scenario's own. */
export async function compareScenario(
  { domain, scenario }: LoadedScenario,
  count: number,
): Promise<ScenarioComparison> {
  const { baselines, figures: own } = comparisonOf(domain);
  const figures = [...own, ESCALATIONS];
  const seeds = Array.from({ length: count }, (_, index) => (scenario.seed + index) % 2 ** 32);

  const negotiated: Figures[] = [];
  for (const seed of seeds) {
    const { situation, entries } = await runNegotiated({ domain, scenario, seed });
    const escalations = entries.filter(({ type }) => type === 'escalation.raised').length;
    negotiated.push(figuresIn({ ...situation.outcome, escalations }, figures));
    // Rule agents never wait, so timers and signals would otherwise not get a turn until the end.
    await setImmediate();
  }
  const solos = baselines.map((baseline) => {
    const runs = seeds.map((seed) => figuresIn(domain.outcome(runSolo({ domain, scenario, seed, baseline })), figures));
    return { id: baseline.id, label: baseline.label, description: baseline.description, runs };
  });
  const contenders = [{ ...MUSTER, runs: negotiated }, ...solos].map(({ runs, ...who }) => ({
    ...who,
    means: meansOf(runs, figures),
    runs,
  }));
  return { name: scenario.name, domain: domain.id, seeds, figures, contenders };
}
