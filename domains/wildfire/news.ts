import { expiriesAt } from '../kit/alerts.ts';
import type { WildfireEvidence } from './schema.ts';
import type { WildfireWorld } from './state.ts';

/** Fires that were reported ahead of their time, and alerts that have run out. */
export function newsOf({ known: { minute, site, alerts }, coming = [] }: WildfireWorld): WildfireEvidence[] {
  if (minute >= site.minutes) return [];
  return [...coming.filter(({ atMinute = 0 }) => atMinute <= minute), ...expiriesAt(minute, alerts)];
}

export function nextNewsSeconds({ known: { site, alerts = [] }, coming = [] }: WildfireWorld): number | null {
  const minutes = [...coming.map(({ atMinute }) => atMinute), ...alerts.map(({ untilMinute }) => untilMinute)];
  const next = Math.min(...minutes.map((minute) => minute ?? Infinity));
  return next < site.minutes ? 60 * next : null;
}
