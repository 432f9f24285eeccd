import type { Figure } from '../../features/compare/capability.ts';
import type { Interval } from '../../features/compare/paired.ts';
import type { Gains } from '../../features/compare/score.ts';

/** Whole from 100 up, and to three figures below that. */
export function shown(value: number | null | undefined, signDisplay: 'negative' | 'exceptZero' = 'negative'): string {
  if (value === null || value === undefined) return '-';
  const size = Math.abs(value);
  return value.toLocaleString('en', { maximumFractionDigits: size >= 100 ? 0 : size >= 10 ? 1 : 2, signDisplay });
}

export function describeDifference(difference: Interval | undefined): string {
  if (!difference) return '-';
  const { value, high } = difference;
  return shown(value, 'exceptZero') + (high === null ? '' : ` ± ${shown(high - value)}`);
}

export function describeSeeds(seeds: number[]): string {
  return seeds.length === 1 ? `seed ${seeds[0]}` : `seeds ${seeds[0]} to ${seeds.at(-1)}`;
}

export function describeClosed({ value, low, high }: Interval): string {
  const percent = (share: number): string => `${Math.round(100 * share) + 0}%`;
  const range = low === null || high === null ? 'too few seeds to bound it' : `${percent(low)} to ${percent(high)}`;
  const worse = value < 0 ? ' It does worse than the rule.' : '';
  return `Muster closes ${percent(value)} of the distance from the fixed rule to the ceiling (${range}).${worse}`;
}

export function describeGains(gains: Gains, { label }: Figure): string {
  const steps = Object.entries(gains).map(([step, gain]) => `${step} ${describeDifference(gain)}`);
  return `${label}, gained on the fixed rule by: ${steps.join(', ')}.`;
}
