import { z } from 'zod';
import type { DomainTypes } from '../../protocol/domain.ts';

export const measureSchema = z.object({
  id: z.string().describe('Its name in an outcome, or among the metrics and targets of a forecast.'),
  label: z.string(),
  unit: z.string().optional().describe('In the plural. A count whose label says what is counted has none.'),
  about: z.string().optional().describe('What it means, where the label does not say.'),
});

/** How a figure is put to a person. */
export type Measure = z.infer<typeof measureSchema>;

const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

/** Such as "1,200 hectares", "1 minute" or "80%". */
export function amountOf(value: number, unit: string | undefined): string {
  if (!unit || unit === '%') return `${NUMBER.format(value)}${unit ?? ''}`;
  return `${NUMBER.format(value)} ${value === 1 ? unit.replace(/^([a-z-]{3,})s$/, '$1') : unit}`;
}

export function labelOf(name: string): string {
  return name
    .replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase());
}

/** A sentence for each plain figure, such as "Area burned: 916 hectares.", with those that matter most first. */
export function describeOutcome(outcome: Record<string, unknown> | null, measures: Measure[] = []): string[] {
  const others = Object.keys(outcome ?? {})
    .filter((name) => !measures.some(({ id }) => id === name))
    .sort()
    .map((id): Measure => ({ id, label: labelOf(id) }));
  return [...measures, ...others].flatMap(({ id, label, unit }) => {
    const value = outcome?.[id];
    if (typeof value === 'number') return `${label}: ${amountOf(value, unit)}.`;
    if (typeof value === 'boolean') return `${label}: ${value ? 'yes' : 'no'}.`;
    return typeof value === 'string' ? `${label}: ${value}.` : [];
  });
}

/** For a figure of which only the name and the unit are known. */
export function measureNamed(id: string, unit: string | undefined): Measure {
  return { id, label: labelOf(id), ...(unit && { unit }) };
}

declare module '../../protocol/domain.ts' {
  interface Capabilities<T extends DomainTypes> {
    /** The names and units of the figures in outcomes and forecasts, with those that matter most first. */
    measures?(scenario: T['scenario']): Measure[];
  }
}
